//! The web pages. Their sources are in `web/`, which the build script bundles. Internal to Rabbitstew: no
//! stable interface.

pub mod viewer;
