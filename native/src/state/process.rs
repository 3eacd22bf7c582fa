//! `state="process"`: slots in memory, shared by one process's generators.

use crate::leaked::{Latest, Registry};
use crate::slot::Word;
use crate::{clock, fork, table::Table};
use snowmint_core::{Result, error, issuing::Space};

pub struct ProcessState {
    space: Space,
    /// The table, with the generation of the process that made it.
    table: Latest<(u64, Table)>,
}

impl ProcessState {
    pub fn find(space: &Space) -> &'static Self {
        static ALL: Registry<ProcessState> = Registry::new();
        ALL.find_or_add(|state| state.space == *space, || Self { space: *space, table: Latest::default() })
    }

    /// The table, if this very process opened it.
    #[inline]
    pub fn table(&self) -> Option<&'static Table> {
        self.table.get().filter(|(generation, _)| *generation == fork::generation()).map(|(_, table)| table)
    }

    pub fn open(&self) -> Result<()> {
        if self.table().is_some() {
            return Ok(());
        }
        if fork::has_siblings() {
            return Err(error!(
                StateUnavailable,
                "`state` is \"process\", but this is a forked child or a cluster worker, whose siblings would issue \
                 the same IDs. Drop the option, so that they share host state"
            ));
        }
        let table =
            Table::private(clock::now()).map_err(|cause| error!(StateUnavailable, "no memory for slots: {cause}"))?;
        table.contents().ceiling.raise(u64::MAX);
        self.table.replace(None, (fork::generation(), table));
        Ok(())
    }
}
