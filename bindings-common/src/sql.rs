//! `Layout.sql`.

use crate::Input;
use snowmint_core::sql::Dialect;
use snowmint_core::{Layout, Result, error, option};

/// The expression for a `part`, which is the time if it was left out.
pub fn expression(layout: &Layout, column: &Input, dialect: &Input, part: &Input) -> Result<String> {
    let Input::Text(column) = column else {
        return Err(error!(InvalidOption, "`column` is {column}, but must be a column's name"));
    };
    let dialect = dialect.text().ok_or_else(|| option::not_a_choice("dialect", dialect, &Dialect::ALL))?.parse()?;
    let part = match part {
        Input::Nothing => "time",
        _ => part.text().ok_or_else(|| error!(InvalidField, "`part` is {part}, but must be a field's name"))?,
    };
    layout.sql(column, dialect, part)
}
