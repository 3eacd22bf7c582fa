//! `state="process"`: slots in memory, shared by one process's generators.

use crate::host::slot::Word;
use crate::process::fork::PerProcess;
use crate::process::lock_free::Registry;
use crate::{clock, host::table::Table, process::fork};
use snowmint_core::snowflake::issuing::{Rule, Space};
use snowmint_core::{Result, error};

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

    /// The table, which is made if need be.
    pub fn open(&self, rule: &Rule) -> Result<&Table> {
        self.table.get_or_try_make(|| {
            rule.check_years(clock::now())?;
            if let Some(sibling) = fork::sibling_kind() {
                return Err(error!(
                    StateUnavailable,
                    "`state` is \"process\", but this is {sibling}, and its siblings would issue the same IDs. Drop \
                     the option, so that they share host state, or lease the worker"
                ));
            }
            let table = Table::private(clock::now())?;
            table.contents().ceiling.raise(u64::MAX);
            Ok(table)
        })
    }
}
