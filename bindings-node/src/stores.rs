//! Leases, segments and ordinals: IDs across hosts.

use snowmint::{Lease, internal::IdSource};
use snowmint_bindings::stores;
use snowmint_js::Function;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "newLease" => |call| call.keep(stores::lease(&call.at(0), &call.argument(1).named_options()?)?),
        "describeLease" => |call| call.give_text(call.argument(0).kept::<Lease>()?.to_string()),
        "closeLease" => |call| call.argument(0).kept().map(Lease::close),
        "newSegments" => |call| {
            call.keep(stores::segments(&call.at(0), &call.at(1), &call.argument(2).named_options()?)?.source().clone())
        },
        "closeSegments" => |call| call.argument(0).kept().map(IdSource::close),
        "hostOrdinal" => |call| call.give_number(stores::host_ordinal(&call.at(0))? as i64),
        _ => return None,
    })
}
