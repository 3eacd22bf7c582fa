//! The questions that each operating system answers differently.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
mod unix;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("snowmint's host state is written for Linux, macOS and Windows; snowmint-wasm runs anywhere");

pub use system::*;
#[cfg(unix)]
pub use unix::{FileIdentity, create_folder, describe_access, lacks_descriptors, share_with_folder, sync_folder};
