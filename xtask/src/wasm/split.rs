//! Splits the compiled wasm in two, so that an app that only has Snowflake IDs need not load the rest.
//!
//! The first module keeps the memory, and the code and data that its exports reach without entering one of [`CUTS`].
//! The second has the rest, imports what it shares, and on starting puts the cuts in the first one's
//! table. Two separate builds would each carry the allocator, formatting, layouts and times.

use super::constants::Constants;
use anyhow::{Context, Result, bail};
use std::collections::HashSet;
use walrus::ir::Value;
use walrus::{
    ConstExpr, Data, DataKind, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind,
};
use walrus::{GlobalKind, ImportKind, ImportedFunction, InstrSeqBuilder, LocalId, Module, TableId, passes::gc};

/// The functions at which the second module begins.
pub const CUTS: [&str; 2] = ["snowmint_js::call_other", "snowmint_wasm::minting::run"];

/// The starts of the paths of functions that only put a panic into words. On this target nothing prints those words.
const PANICS: [&str; 15] = [
    "alloc::raw_vec::handle_error",
    "core::cell::panic_already_",
    "core::num::int_log10::panic_for_nonpositive_argument",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::panicking::",
    "core::result::unwrap_failed",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "std::alloc::rust_oom",
    "std::thread::local::panic_access_error",
    "<char as core::fmt::Debug>",
    "<core::fmt::builders::PadAdapter as ",
    "<core::ops::range::Range<usize> as core::fmt::Debug>",
];

pub fn is_panic(path: &str) -> bool {
    PANICS.iter().any(|start| path.starts_with(start))
}

/// Gives the two modules. Each starts from its own parse of `whole`, in which an item has the same index.
pub fn split(whole: &[u8], constants: &Constants) -> Result<(Vec<u8>, Vec<u8>)> {
    let mut reachable = first_half(whole)?;
    gc::run(&mut reachable);
    let in_first = reachable.funcs.iter().map(|function| function.id().index()).collect();
    let mut second = second_half(whole, &in_first, constants)?;
    gc::run(&mut second);

    let mut first = first_half(whole)?;
    let rodata = rodata(&first)?.id();
    first.data.get_mut(rodata).value.clone_from(&constants.first);
    let wanted: HashSet<&str> = second.imports.iter().map(|import| import.name.as_str()).collect();
    for (name, item) in shareable(&first) {
        if wanted.contains(name.as_str()) {
            first.exports.add(&name, item);
        }
    }
    gc::run(&mut first);
    Ok((first.emit_wasm(), second.emit_wasm()))
}

/// Each cut becomes a call through a new slot at the end of the table.
fn first_half(whole: &[u8]) -> Result<Module> {
    let mut module = parse(whole)?;
    let (table, first_slot) = grow_table(&mut module)?;
    for (slot, cut) in (first_slot..).zip(cuts(&module)?) {
        let ty = module.funcs.get(cut).ty();
        rewrite(&mut module, cut, |body, arguments| {
            for argument in arguments {
                body.local_get(*argument);
            }
            body.i32_const(slot).call_indirect(ty, table);
        });
    }
    Ok(module)
}

/// Everything becomes an import, but for the cuts and the functions that are not `in_first`.
fn second_half(whole: &[u8], in_first: &HashSet<usize>, constants: &Constants) -> Result<Module> {
    let mut module = parse(whole)?;
    let ((table, first_slot), cuts) = (grow_table(&mut module)?, cuts(&module)?);
    let DataKind::Active { memory, offset: ConstExpr::Value(Value::I32(address)) } = rodata(&module)?.kind else {
        bail!("the read-only data has no fixed address");
    };
    (module.start, module.exports, module.imports) = Default::default();
    (module.data, module.elements) = Default::default();
    for (name, item) in shareable(&module) {
        let mut import = |kind| module.imports.add("snowflakes", &name, kind);
        match item {
            ExportItem::Function(id) => {
                let function = module.funcs.get_mut(id);
                let shared = in_first.contains(&id.index()) || matches!(function.kind, FunctionKind::Import(_));
                if shared && !cuts.contains(&id) {
                    let (import, ty) = (import(ImportKind::Function(id)), function.ty());
                    function.kind = FunctionKind::Import(ImportedFunction { import, ty });
                }
            }
            ExportItem::Global(id) => {
                module.globals.get_mut(id).kind = GlobalKind::Import(import(ImportKind::Global(id)));
            }
            ExportItem::Memory(id) => {
                let memory = module.memories.get_mut(id);
                (memory.import, memory.data_segments) = (Some(import(ImportKind::Memory(id))), Default::default());
            }
            ExportItem::Table(id) => {
                let table = module.tables.get_mut(id);
                (table.import, table.elem_segments) = (Some(import(ImportKind::Table(id))), Default::default());
            }
            ExportItem::Tag(_) => bail!("{name} can't be shared"),
        }
    }
    let offset = ConstExpr::Value(Value::I32(first_slot));
    module.elements.add(ElementKind::Active { table, offset }, ElementItems::Functions(cuts));
    for (place, bytes) in &constants.second {
        let offset = ConstExpr::Value(Value::I32(address + i32::try_from(*place)?));
        module.data.add(DataKind::Active { memory, offset }, bytes.clone());
    }
    Ok(module)
}

/// Reads the module, and makes a panic trap at once rather than after writing its message.
fn parse(whole: &[u8]) -> Result<Module> {
    let mut module = Module::from_buffer(whole)?;
    // These describe the module as it was linked.
    for name in ["linking", "reloc.CODE", "reloc.DATA"] {
        module.customs.remove_raw(name);
    }
    for panic in functions(&module, is_panic) {
        rewrite(&mut module, panic, |body, _| _ = body.unreachable());
    }
    Ok(module)
}

fn cuts(module: &Module) -> Result<Vec<FunctionId>> {
    let find = |cut| match functions(module, |path| path.starts_with(&format!("{cut}::h")))[..] {
        [function] => Ok(function),
        _ => bail!("{cut} is not one function in the module: it was renamed, inlined or made generic"),
    };
    CUTS.into_iter().map(find).collect()
}

/// Names carry hashes, as in `core[c5930c85a12de822]::str::slice_error_fail` and `snowmint_js::mint::h13848c0b645c0f53`.
fn functions(module: &Module, wanted: impl Fn(&str) -> bool) -> Vec<FunctionId> {
    let path = |name: &String| name.split(['[', ']']).step_by(2).collect::<String>();
    let found = module.funcs.iter().filter(|item| item.name.as_ref().is_some_and(|name| wanted(&path(name))));
    found.map(|function| function.id()).collect()
}

fn rodata(module: &Module) -> Result<&Data> {
    module.data.iter().find(|data| data.name.as_deref() == Some(".rodata")).context("the module has no .rodata")
}

/// Makes a slot for each cut, and gives the first.
fn grow_table(module: &mut Module) -> Result<(TableId, i32)> {
    let table = module.tables.get_mut(module.tables.main_function_table()?.context("the module has no table")?);
    let first_slot = table.initial.try_into()?;
    table.initial += CUTS.len() as u64;
    table.maximum = Some(table.initial);
    Ok((table.id(), first_slot))
}

/// Each item, with the name under which the first module would export it.
fn shareable(module: &Module) -> Vec<(String, ExportItem)> {
    let functions = module.funcs.iter().map(|item| (format!("f{}", item.id().index()), item.id().into()));
    let globals = module.globals.iter().map(|item| (format!("g{}", item.id().index()), item.id().into()));
    let memories = module.memories.iter().map(|item| (format!("m{}", item.id().index()), item.id().into()));
    let tables = module.tables.iter().map(|item| (format!("t{}", item.id().index()), item.id().into()));
    functions.chain(globals).chain(memories).chain(tables).collect()
}

/// Gives a function a new body.
fn rewrite(module: &mut Module, function: FunctionId, write: impl FnOnce(&mut InstrSeqBuilder, &[LocalId])) {
    let ty = module.types.get(module.funcs.get(function).ty()).clone();
    let arguments: Vec<LocalId> = ty.params().iter().map(|ty| module.locals.add(*ty)).collect();
    let mut builder = FunctionBuilder::new(&mut module.types, ty.params(), ty.results());
    write(&mut builder.func_body(), &arguments);
    module.funcs.get_mut(function).kind = FunctionKind::Local(builder.local_func(arguments));
}
