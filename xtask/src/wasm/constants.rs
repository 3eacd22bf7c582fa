//! Works out which module needs each byte of read-only data, from the relocations that the linker was told to keep.

use super::split::{CUTS, is_panic};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::ops::Range;
use wasmparser::{KnownCustom, Linking, Parser, Payload, RelocationType, SymbolFlags, SymbolInfo};

/// The first data segment, `.rodata`, divided.
pub struct Constants {
    /// The segment with zeros for all that the first module can't reach.
    pub first: Vec<u8>,
    /// Runs of bytes that only the second can reach, each with its place in the segment.
    pub second: Vec<(usize, Vec<u8>)>,
}

/// A function or a piece of data.
#[derive(Default)]
struct Symbol {
    path: String,
    /// Where it is in the file. An import is nowhere.
    place: Range<usize>,
    exported: bool,
}

#[derive(Default)]
struct Linked {
    symbols: Vec<Symbol>,
    /// The symbol that each place in the file refers to.
    references: BTreeMap<usize, usize>,
    segments: Vec<Range<usize>>,
}

pub fn divide(file: &[u8]) -> Result<Constants> {
    let linked = Linked::read(file)?;
    let rodata = linked.segments.first().context("the module has no data")?.clone();
    // The name of a source file is there only to say where a panic happened.
    let unread = |symbol: &Symbol| is_panic(&symbol.path) || file[symbol.place.clone()].ends_with(b".rs\0");
    let in_first = linked.reach(file.len(), |symbol| unread(symbol) || CUTS.contains(&symbol.path.as_str()));
    let in_either = linked.reach(file.len(), unread);

    let places: Vec<usize> = rodata.clone().collect();
    let only_second = |place: &usize| in_either[*place] && !in_first[*place];
    let runs = places.chunk_by(|a, b| only_second(a) == only_second(b)).filter(|run| only_second(&run[0]));
    Ok(Constants {
        first: places.iter().map(|&place| if in_first[place] { file[place] } else { 0 }).collect(),
        second: runs.map(|run| (run[0] - rodata.start, file[run[0]..][..run.len()].to_vec())).collect(),
    })
}

impl Linked {
    fn read(file: &[u8]) -> Result<Self> {
        let (mut linked, mut sections, mut bodies, mut imports) = (Self::default(), Vec::new(), Vec::new(), 0);
        for payload in Parser::new(0).parse_all(file) {
            let payload = payload?;
            sections.extend(payload.as_section().map(|(_, place)| place.start));
            match payload {
                // Rust's module imports nothing but functions.
                Payload::ImportSection(section) => imports = section.count() as usize,
                Payload::CodeSectionEntry(body) => bodies.push(body.range()),
                Payload::DataSection(section) => {
                    for segment in section {
                        let segment = segment?;
                        linked.segments.push(segment.range.end - segment.data.len()..segment.range.end);
                    }
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Linking(parts) => {
                        for part in parts {
                            let Linking::SymbolTable(table) = part? else { continue };
                            for info in table {
                                let body = |index: usize| bodies.get(index.checked_sub(imports)?).cloned();
                                linked.symbols.push(linked.symbol(info?, body).unwrap_or_default());
                            }
                        }
                    }
                    KnownCustom::Reloc(relocations) => {
                        let start = sections[relocations.section_index() as usize];
                        for entry in relocations.entries() {
                            let entry = entry?;
                            if entry.ty != RelocationType::TypeIndexLeb {
                                linked.references.insert(start + entry.offset as usize, entry.index as usize);
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        anyhow::ensure!(!linked.references.is_empty(), "the module was linked without --emit-relocs");
        Ok(linked)
    }

    fn symbol(&self, info: SymbolInfo, body: impl Fn(usize) -> Option<Range<usize>>) -> Option<Symbol> {
        let (flags, name, place) = match info {
            SymbolInfo::Func { flags, index, name } => (flags, name?, body(index as usize)?),
            SymbolInfo::Data { flags, name, symbol: Some(data) } => {
                let start = self.segments.get(data.index as usize)?.start + data.offset as usize;
                (flags, name, start..start + data.size as usize)
            }
            _ => return None,
        };
        let exported = flags.contains(SymbolFlags::EXPORTED) || !flags.contains(SymbolFlags::BINDING_LOCAL);
        Some(Symbol { path: format!("{:#}", rustc_demangle::demangle(name)), place, exported })
    }

    /// Marks each byte of the file that the exports lead to, without entering a symbol at which to `stop`.
    fn reach(&self, length: usize, stop: impl Fn(&Symbol) -> bool) -> Vec<bool> {
        let (mut marked, mut seen) = (vec![false; length], vec![false; self.symbols.len()]);
        let mut pending: Vec<usize> = (0..self.symbols.len()).filter(|&index| self.symbols[index].exported).collect();
        while let Some(index) = pending.pop() {
            let symbol = &self.symbols[index];
            if !std::mem::replace(&mut seen[index], true) && !stop(symbol) {
                marked[symbol.place.clone()].fill(true);
                pending.extend(self.references.range(symbol.place.clone()).map(|(_, target)| target));
            }
        }
        marked
    }
}
