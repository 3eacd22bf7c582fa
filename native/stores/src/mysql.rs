//! MySQL and MariaDB.

use crate::{
    Address, Failure, Incarnation, Result,
    address::is_socket,
    dial,
    sql::{Argument, Database, Fault, Outcome, Row, hides_failovers},
    tls,
};
use mysql::{
    ClientIdentity, Conn, DriverError, Error, MySqlError, OptsBuilder, SslOpts, Value, consts::CapabilityFlags,
    prelude::Queryable,
};
use rustls::CertificateError;
use std::{error::Error as _, io, path::PathBuf, time::Duration};

/// Outside strict mode the server clamps a number, or cuts a text short, and reports success.
const STRICT_MODE: &str = "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'";

/// Which server this is and, if a crash can lose its commits, when it started. MySQL reads only the comments with a
/// number, and MariaDB only the one with an M.
const FACTS: &str = "CONCAT(
    @@server_id /*!50700 , '.', @@server_uuid */,
    IF(@@innodb_flush_log_at_trx_commit IN (1, 3) AND (NOT @@log_bin OR @@sync_binlog = 1), '', (
        SELECT CONCAT('@', UNIX_TIMESTAMP() - CAST(variable_value AS SIGNED))
        FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
        WHERE variable_name = 'Uptime'
    ))
)";

pub struct Mysql(Conn);

impl Mysql {
    pub fn connect(address: &Address, timeout: Duration) -> Result<Self> {
        let (host, port) = address.server();
        let options = OptsBuilder::new()
            .ip_or_hostname((!is_socket(host)).then_some(host))
            .socket(is_socket(host).then_some(host))
            .tcp_port(port)
            .user(address.user.as_ref())
            .pass(address.password.as_ref())
            .db_name(Some(&address.path))
            .prefer_socket(false)
            .tcp_connect_timeout(Some(timeout))
            .read_timeout(Some(timeout))
            .write_timeout(Some(timeout))
            .additional_capabilities(CapabilityFlags::CLIENT_FOUND_ROWS)
            // With autocommit off, a write would be acknowledged and then rolled back.
            .init(vec!["SET NAMES utf8mb4", "SET autocommit = 1", STRICT_MODE]);
        let address = address.clone();
        dial::within(timeout, move || {
            let wants_tls = address.parameter("ssl-ca").is_some() || address.identity().is_some();
            let mode = address.parameter("ssl-mode").unwrap_or(if wants_tls { "required" } else { "preferred" });
            let has_tls = mode != "disabled" && !is_socket(address.server().0);
            let tls = has_tls.then(|| tls_options(&address, mode)).transpose()?;
            match Conn::new(options.clone().ssl_opts(tls)) {
                Err(Error::DriverError(DriverError::TlsNotSupported)) if mode == "preferred" => Conn::new(options),
                connection => connection,
            }
            .map(Self)
            .map_err(|error| fault(error).into())
        })
    }

    /// Runs a statement, and fails if the server stored another value than it was given. Strict mode prevents that,
    /// but a proxy may lose the setting.
    fn write(&mut self, statement: &str, arguments: &[Argument]) -> mysql::Result<u64> {
        let result = self.0.exec_iter(statement, values(arguments))?;
        let (rows, warnings) = (result.affected_rows(), result.warnings());
        drop(result);
        if rows > 0 && warnings > 0 {
            for row in self.0.query_iter("SHOW WARNINGS")? {
                let (_level, code, message): (String, u16, String) = mysql::from_row_opt(row?)?;
                let warning = MySqlError { state: String::new(), message, code };
                if matches!(code, 1264 | 1265 | 1366 | 1406) && !is_about_unused_column(&warning) {
                    return Err(Error::MySqlError(warning));
                }
            }
        }
        Ok(rows)
    }
}

/// Whether the complaint is of a column that has no default, or of `update_time`. No ID depends on either.
fn is_about_unused_column(error: &MySqlError) -> bool {
    error.code == 1364 || error.message.contains("update_time")
}

fn tls_options(address: &Address, mode: &str) -> Result<SslOpts> {
    tls::choose_provider();
    let mut options = SslOpts::default();
    if let Some((certificate, key)) = address.identity() {
        tls::certificates(certificate)?;
        tls::private_key(key)?;
        options =
            options.with_client_identity(Some(ClientIdentity::new(PathBuf::from(certificate), PathBuf::from(key))));
    }
    // The driver always trusts the public CAs too, so a check that left out the host's name would prove nothing, and
    // VERIFY_CA is taken as VERIFY_IDENTITY.
    Ok(match address.parameter("ssl-ca") {
        Some(path) => {
            tls::certificates(path)?;
            options.with_root_cert_path(Some(PathBuf::from(path)))
        }
        None if mode.starts_with("verify") => options.with_root_cert_path(openssl_probe::probe().cert_file),
        None => options.with_danger_accept_invalid_certs(true),
    })
}

fn fault(error: Error) -> Fault {
    Fault::Failed(match error {
        Error::MySqlError(error) => {
            let cause = format!("{} (error {})", error.message, error.code);
            match error.code {
                1142 | 1146 | 3167 if cause.contains("global_status") => hides_failovers(&cause),
                1193 => hides_failovers(&cause),
                1146 => return Fault::NoTable,
                1050 | 1062 => return Fault::Duplicate,
                1020 | 1213 | 1412 | 1615 => return Fault::Conflict,
                1264 => return Fault::OutOfRange(cause),
                1265 | 1406 => Failure::lasting(cause).advise("make the column wider"),
                1045 | 1698 => Failure::lasting(cause).advise("check the URL's user and password"),
                1049 => Failure::lasting(cause).advise("create the database first"),
                1044 | 1142 | 1143 => Failure::lasting(cause)
                    .advise("the account needs SELECT, INSERT and UPDATE, and CREATE unless the tables exist"),
                3159 => Failure::lasting(cause).advise("add ssl-mode=REQUIRED"),
                1290 | 1792 | 1836 => Failure::passing(cause).advise("the URL must lead to the primary"),
                // A host that is not allowed, an expired or locked account, or a table of another shape.
                1130 | 1251 | 1820 | 1862 | 3118 | 4151 | 1054 | 1064 | 1267 | 1364 | 1366 | 3988 => {
                    Failure::lasting(cause)
                }
                _ => Failure::passing(cause),
            }
        }
        Error::IoError(error) => io_failure(&error),
        Error::CodecError(error) => match error.source().and_then(|source| source.downcast_ref()) {
            Some(error) => io_failure(error),
            None => Failure::passing(error),
        },
        Error::TlsError(error) => Failure::lasting(format!("TLS failed: {error}")),
        Error::DriverError(DriverError::ConnectTimeout | DriverError::Timeout) => Failure::timed_out(),
        Error::DriverError(DriverError::TlsNotSupported) => {
            Failure::lasting("the server does not offer TLS, which the URL requires")
        }
        Error::DriverError(
            error @ (DriverError::UnknownAuthPlugin(_)
            | DriverError::OldMysqlPasswordDisabled
            | DriverError::CleartextPluginDisabled),
        ) => Failure::lasting(error).advise("use an account with caching_sha2_password or mysql_native_password"),
        Error::DriverError(error) => Failure::passing(error),
        error => Failure::lasting(error),
    })
}

fn io_failure(error: &io::Error) -> Failure {
    if let Some(rustls::Error::InvalidCertificate(
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
    )) = error.get_ref().and_then(|inner| inner.downcast_ref())
    {
        return Failure::lasting(
            "TLS failed: the server's certificate does not name the URL's host, and those that MySQL generates name \
             none. Unlike mysql, snowmint checks the name under VERIFY_CA too, because its driver also trusts the \
             public CAs. Give the server a certificate with the host as a subject alternative name, or encrypt \
             without a check: ssl-mode=REQUIRED and no ssl-ca",
        );
    }
    tls::refusal(error, "ssl-ca").unwrap_or_else(|| match error.kind() {
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Failure::timed_out(),
        io::ErrorKind::UnexpectedEof => Failure::passing("the server closed the connection"),
        _ => Failure::passing(error),
    })
}

fn values(arguments: &[Argument]) -> Vec<Value> {
    let value = |argument: &Argument| match *argument {
        Argument::Text(text) => text.into(),
        Argument::Integer(integer) => integer.into(),
    };
    arguments.iter().map(value).collect()
}

impl Database for Mysql {
    // UNIX_TIMESTAMP(NOW()) goes through the session's time zone, and is an hour out once a year.
    const CLOCK: &str = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6))";
    const EXACT_TYPE: &str = "varbinary";
    const EXACT_ARGUMENT: &str = "CAST(? AS BINARY)";
    const TABLE_OPTIONS: &str = "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";
    // INSERT IGNORE would hide other errors too.
    const UNLESS_PRESENT: &str = "";

    fn query(&mut self, statement: &str, arguments: &[Argument]) -> Outcome<Vec<Row>> {
        let text = |value: Option<&Value>| match value? {
            Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            Value::Int(integer) => Some(integer.to_string()),
            Value::UInt(integer) => Some(integer.to_string()),
            _ => None,
        };
        let rows: Vec<mysql::Row> = self.0.exec(statement, values(arguments)).map_err(fault)?;
        Ok(rows.iter().map(|row| (0..row.len()).map(|at| text(row.as_ref(at))).collect()).collect())
    }

    fn execute(&mut self, statement: &str, arguments: &[Argument], _: &str) -> Outcome<Option<Row>> {
        match self.write(statement, arguments) {
            // A table made for a lenient server may rely on that, so the server's own mode decides.
            Err(Error::MySqlError(error)) if is_about_unused_column(&error) => {
                self.0.query_drop("SET sql_mode = DEFAULT").map_err(fault)?;
                // A value that was clamped shows only afterwards, as a warning, and must not stay.
                let rows = self.0.query_drop("START TRANSACTION").and_then(|()| self.write(statement, arguments));
                let ended = self.0.query_drop(if rows.is_ok() { "COMMIT" } else { "ROLLBACK" });
                self.0.query_drop(STRICT_MODE).and(ended).and(rows)
            }
            rows => rows,
        }
        .map(|rows| (rows > 0).then(Row::new))
        .map_err(fault)
    }

    fn facts(_: Option<&str>) -> String {
        FACTS.into()
    }

    fn incarnation(&self, facts: &str) -> Option<Incarnation> {
        let unsynced =
            facts.contains('@').then_some("innodb_flush_log_at_trx_commit=1 and, with a binary log, sync_binlog=1");
        Some(Incarnation { name: facts.into(), unsynced, ..Incarnation::default() })
    }
}
