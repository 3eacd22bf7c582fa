//! The native half of the Python package. `python/snowmint/_snowmint.pyi` holds its types and documentation.

mod backfill;
mod caches;
mod codec;
mod columns;
mod daemon_threads;
mod datetimes;
mod errors;
mod events;
mod following;
#[cfg(unix)]
mod forking;
mod generator;
mod gevent;
mod inference;
mod inputs;
mod layout;
mod lease_release;
mod minting;
mod object_ids;
mod outputs;
mod pickling;
mod shared_stores;
mod source;
mod stores;
mod text_ids;
mod timestamps;
mod uuid_names;
mod uuids;

use pyo3::prelude::*;

#[pymodule]
mod _snowmint {
    use super::*;

    #[pymodule_export]
    use {
        backfill::Backfill,
        codec::IdCodec,
        columns::{Column, decode_many},
        following::follow_clock,
        generator::IdGenerator,
        layout::{Decoded, Layout, format_id, parse_id},
        object_ids::{decode_object_id, object_id, object_id_bounds},
        stores::{Lease, Segments, after_restore, host_ordinal},
        text_ids::{decode_typeid, decode_ulid, nanoid, typeid, ulid, ulid_bounds},
        timestamps::{identify, repair_timestamp, time_fits, to_datetime},
        uuids::{decode_uuid, uuid1, uuid2, uuid3, uuid4, uuid5, uuid6, uuid7, uuid7_bounds, uuid8},
        uuids::{is_uuid, uuid7_string, uuid8_string},
        uuids::{uuid1_string, uuid2_string, uuid3_string, uuid4_string, uuid5_string, uuid6_string},
    };

    /// Runs the `snowmint` command, and gives its exit status.
    #[cfg(feature = "command")]
    #[pyfunction(name = "_run_command")]
    fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| snowmint_cli::run(arguments))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        daemon_threads::guard_thread();
        daemon_threads::guard_collections(module.py())?;
        snowmint::internal::fork::generation();
        #[cfg(unix)]
        forking::register_hooks(module.py())?;
        snowmint::internal::queue_events_for(events::wake);
        module.py().import("atexit")?.call_method1("register", (wrap_pyfunction!(events::stop_events, module)?,))?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
