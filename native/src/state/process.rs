//! `state="process"`: slots in memory, shared by one process's generators.

use crate::fork::PerProcess;
use crate::leaked::Registry;
use crate::slot::Word;
use crate::{clock, fork, table::Table};
use snowmint_core::{Result, error, issuing::Space};

pub struct ProcessState {
    space: Space,
    table: PerProcess<Table>,
}

impl ProcessState {
    pub fn find(space: &Space) -> &'static Self {
        static ALL: Registry<ProcessState> = Registry::new();
        ALL.find_or_add(|state| state.space == *space, || Self { space: *space, table: PerProcess::new() })
    }

    /// The table, if this very process opened it.
    #[inline]
    pub fn table(&self) -> Option<&Table> {
        self.table.get()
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
        let table = Table::private(clock::now())?;
        table.contents().ceiling.raise(u64::MAX);
        self.table.get_or_make(|| table);
        Ok(())
    }
}
