//! Windows x64: built with MinGW, and run under Wine with the Python and the Node that are built for Windows.

use super::{CHECK, cross::Cross, from_conda, with_stores};
use anyhow::Result;
use std::path::Path;
use xshell::{Shell, cmd};

pub fn under_wine(sh: &Shell, folder: &Path) -> Result<()> {
    crate::tools::debian_packages(sh, &["gcc-mingw-w64-x86-64", "wine", "wine64"])?;
    let conda = from_conda(sh, "win-64", &["python=3.11", "nodejs=20"])?;

    // With MinGW, napi insists on linking to this file. It takes nothing from it, and finds Node's functions as it loads.
    let stand_ins = sh.create_dir(folder.join("stand-ins"))?;
    cmd!(sh, "x86_64-w64-mingw32-gcc -shared -x c /dev/null -o {stand_ins}/libnode.dll").run()?;
    let cross =
        Cross::new(sh, "x86_64-pc-windows-gnu")?.env("LIBNODE_PATH", stand_ins).env("AWS_LC_SYS_PREBUILT_NASM", "1");
    let modules = cross.install_npm_package(folder, "snowmint_node.dll", "win32-x64")?;
    let site = cross.install_wheel(folder, "win_amd64")?;

    let prefix = folder.join("wine");
    let _wine = [sh.push_env("WINEPREFIX", &prefix), sh.push_env("WINEDEBUG", "-all")];
    set_up_wine(sh, &prefix)?;
    Ok(with_stores(sh, folder)?
        .arg("wine")
        .arg(conda.join("python.exe"))
        .arg(CHECK)
        .env("WINEPATH", on_drive_z(&conda))
        .env("PYTHONPATH", on_drive_z(&site))
        .env("NODE_PATH", on_drive_z(&modules))
        // Each program must find the account's folder by itself. That is inside Wine's prefix.
        .env_remove("SNOWMINT_STATE_DIR")
        .run()?)
}

fn set_up_wine(sh: &Shell, prefix: &Path) -> Result<()> {
    let random = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !random.exists() {
        // Without these two, Wine doesn't offer to download .NET and a browser.
        cmd!(sh, "wine winecfg -v win10").env("WINEDLLOVERRIDES", "mscoree,mshtml=").run()?;
    }
    // Windows counts its boots here, and Wine doesn't.
    let key = r"HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    cmd!(sh, "wine reg add {key} /v BootId /t REG_DWORD /d 1 /f").ignore_stdout().run()?;
    if !random.exists() {
        cmd!(sh, "x86_64-w64-mingw32-gcc -shared tests/packages/platforms/bcryptprimitives.c -ladvapi32 -o {random}")
            .run()?;
    }
    Ok(())
}

/// Wine shows this machine's files there.
fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}
