//! Evolution Gym's files.

use soft::files::{read_robot, read_world, write_robot, write_world};

pub(crate) fn robot(input: &[u8]) {
    let Ok(grid) = read_robot(input) else { return };
    assert_eq!(read_robot(&write_robot(&grid)), Ok(grid));
}

pub(crate) fn world(input: &[u8]) {
    let Ok(scenery) = read_world(&String::from_utf8_lossy(input)) else { return };
    let text = write_world(scenery.objects());
    assert_eq!(write_world(read_world(&text).expect("what is written can be read").objects()), text);
}
