//! Finding and making the tables, always by a name that includes the schema.

use super::schema::{self, Choice, Survey};
use super::{Postgres, options::Options};
use crate::Failure;
use crate::sql::{Fault, Outcome, Table};
use tokio_postgres::types::Type;

impl Postgres {
    fn choose(&mut self, table: Table) -> Outcome<Choice> {
        let url_path = Options::parse(self.address.parameter("options").unwrap_or("")).search_path;
        let (name, path) = (table.name(), url_path.as_deref().unwrap_or(""));
        let session = self.session()?;
        let options_refused = session.options_refused;
        let arguments = [(&name as _, Type::TEXT), (&path as _, Type::TEXT)];
        let outcome = self.runtime.within(self.timeout, session.client.query_typed(schema::SURVEY, &arguments));
        let rows = self.settle(outcome)?;
        let schemas = |column: usize| {
            let schemas = rows.first().and_then(|row| row.try_get::<_, Vec<String>>(column).ok());
            schemas.ok_or_else(|| Failure::lasting("the server did not list its schemas; add schema=NAME to the URL"))
        };
        let survey = Survey {
            holders: schemas(0)?,
            session_path: schemas(1)?,
            default_path: schemas(2)?,
            url_path: url_path.is_some().then(|| schemas(3)).transpose()?,
            url_names_schema: !path.to_ascii_lowercase().contains("$user"),
            options_refused,
        };
        Ok(survey.choose(name)?)
    }

    pub(super) fn find_table(&mut self, table: Table) -> Outcome<String> {
        let name = table.name();
        if let Some(schema) = self.address.parameter("schema").or(self.found.get(&table).map(String::as_str)) {
            return Ok(schema::qualified(schema, name));
        }
        let Choice::Found(schema) = self.choose(table)? else { return Err(Fault::NoTable) };
        self.found.insert(table, schema.clone());
        self.address.found_schemas.change(|schemas| schemas.clone_from(&self.found));
        Ok(schema::qualified(&schema, name))
    }

    pub(super) fn forget_schema(&mut self, table: Table) -> bool {
        let was_known = self.found.remove(&table).is_some();
        self.address.found_schemas.change(|schemas| schemas.clone_from(&self.found));
        was_known
    }

    pub(super) fn make_table(&mut self, table: Table, columns: &str) -> Outcome<()> {
        let choice = match self.address.parameter("schema") {
            Some(schema) => Choice::MissingFromNamed(schema.into()),
            None => self.choose(table)?,
        };
        let create =
            |schema| format!("CREATE TABLE IF NOT EXISTS {} ({columns})", schema::qualified(schema, table.name()));
        let statements = match &choice {
            Choice::Found(_) => return Ok(()),
            Choice::MissingFromNamed(schema) => create(schema),
            Choice::MissingEverywhere(schema) => schema::unless_anywhere(table.name(), &create(schema)),
            Choice::NoSchema => {
                let failure = Failure::lasting("the search_path has no schema that exists and that the role may use");
                return Err(failure.advise("create one, or add schema=NAME to the URL").into());
            }
        };
        let outcome = self.runtime.within(self.timeout, self.session()?.client.batch_execute(&statements));
        self.settle(outcome)
    }
}
