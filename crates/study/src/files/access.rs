//! Who may read and write a file, on Unix.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

/// Where Linux keeps a file's access control list.
const ACL: &str = "system.posix_acl_access";

/// The permissions with which to create the file that will take a path. Whoever opens a file can go on reading it, so
/// one that replaces another is private until [`inherit`] has been called. The umask applies to both.
pub(super) fn initial(path: &Path) -> Permissions {
    Permissions::from_mode(fs::metadata(path).map_or(0o666, |old| old.mode() & 0o600))
}

/// Gives a file the owner, group, access control list and mode of any file at a path, as far as this user may.
pub(super) fn inherit(file: &File, path: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    // Only root can give a file away, and only a member can give it to a group.
    fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid()))).ok();
    // The folder may have handed down a list that the old file did not have.
    file.remove_xattr(ACL).ok();
    let (new, acl) = (file.metadata()?, xattr::get_deref(path, ACL).ok().flatten());
    let is_same_group = new.gid() == old.gid() && acl.is_none_or(|acl| file.set_xattr(ACL, &acl).is_ok());
    // Any other group gets no more than everyone had.
    let group = if is_same_group { 0o070 } else { (old.mode() & 0o007) << 3 };
    let mode = old.mode() & (0o707 | group);
    // A disk that has one mode for all its files may refuse to set even that.
    if mode == file.metadata()?.mode() & 0o777 {
        return Ok(());
    }
    file.set_permissions(Permissions::from_mode(mode))
}

/// Lets the owner of a file write to it.
pub(super) fn make_writable(file: &File) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(file.metadata()?.mode() | 0o200))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// A list, as Linux stores it, that lets the owner write, one other user read, and nobody else do anything.
    fn shared_with(user: u32) -> Vec<u8> {
        let [owner, named_user, group, mask, others] = [0x01_u16, 0x02, 0x04, 0x10, 0x20];
        let entries =
            [(owner, 6_u16, !0), (named_user, 4, user), (group, 0, !0), (mask, 4, !0), (others, 0, !0)];
        let mut bytes = 2_u32.to_le_bytes().to_vec();
        for (tag, permissions, id) in entries {
            bytes.extend([&tag.to_le_bytes()[..], &permissions.to_le_bytes(), &id.to_le_bytes()].concat());
        }
        bytes
    }

    #[test]
    fn a_file_keeps_its_own_access_control_list_and_does_not_gain_its_folders() {
        let folder = tempfile::tempdir().unwrap();
        let [listed, plain] = ["listed", "plain"].map(|name| folder.path().join(name));
        for path in [&listed, &plain] {
            fs::write(path, "old").unwrap();
        }
        let acl = shared_with(fs::metadata(&listed).unwrap().uid());
        xattr::set(&listed, ACL, &acl).unwrap();
        crate::files::write(&listed, b"new").unwrap();
        assert_eq!(xattr::get(&listed, ACL).unwrap().as_ref(), Some(&acl));

        xattr::set(folder.path(), "system.posix_acl_default", &acl).unwrap();
        crate::files::write(&plain, b"new").unwrap();
        assert_eq!(xattr::get(&plain, ACL).unwrap(), None);
    }
}
