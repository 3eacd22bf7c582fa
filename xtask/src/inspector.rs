//! Builds the inspector page as one file, which works from a disk as well as from any static host.

use crate::{bundling, notices};
use anyhow::Result;
use xshell::{Shell, cmd};

const SOURCE: &str = "bindings-wasm/inspector";
const PAGE: &str = "dist/inspector.html";

pub fn build(sh: &Shell) -> Result<()> {
    crate::wasm::all_glue(sh)?;
    let (script, style) = (bundle(sh, "main.ts", "page.js")?, bundle(sh, "style.css", "page.css")?);
    // Only this script and this style may run, nothing may be fetched, and no string may be parsed as markup.
    let policy = format!(
        "default-src 'none'; script-src '{}' 'wasm-unsafe-eval'; style-src '{}'; img-src data:; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'",
        hash(sh, &script)?,
        hash(sh, &style)?,
    );
    let template = sh.read_file(format!("{SOURCE}/index.html"))?;
    let page = template.replace("{{policy}}", &policy).replace("{{style}}", &style).replace("{{script}}", &script);
    // The page is handed out alone, so it ends with the licences, in a comment that none of them may close.
    let licences = [sh.read_file("LICENSE-MIT")?, sh.read_file(notices::FOR_WASM)?].join("\n").replace("-->", "-- >");
    Ok(sh.write_file(PAGE, format!("{page}<!--\n{licences}-->\n"))?)
}

pub fn open(sh: &Shell) -> Result<()> {
    build(sh)?;
    let page = sh.current_dir().join(PAGE);
    println!("{}", page.display());
    if let Err(error) = opener::open_browser(&page) {
        eprintln!("could not start a browser ({error}): open that file in one");
    }
    Ok(())
}

/// esbuild escapes `</script` and `</style`, so what it writes can be inlined as it is.
fn bundle(sh: &Shell, entry: &str, output: &str) -> Result<String> {
    let output = format!("target/inspector/{output}");
    bundling::esbuild(sh, &format!("{SOURCE}/{entry}"), &output, &["--format=esm", "--minify"])?;
    Ok(sh.read_file(output)?)
}

/// How a Content-Security-Policy names inline text. The build needs Node anyway, which saves compiling two crates.
fn hash(sh: &Shell, text: &str) -> Result<String> {
    let program = "'sha256-' + require('crypto').createHash('sha256').update(fs.readFileSync(0)).digest('base64')";
    Ok(cmd!(sh, "node --print {program}").stdin(text).read()?)
}
