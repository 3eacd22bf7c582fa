//! A URL's parameters. Other clients' spellings end here, so that the drivers see one name and value for each setting.

use super::schemes::{Kind, Meaning, Scheme};
use super::{ENCODE, decode, is_name, names_password};
use snowmint_core::{Quoted, Result, error};
use std::collections::BTreeMap;

pub type Query = BTreeMap<&'static str, String>;

/// `follows_password` says whether `password=` comes earlier in the URL.
pub fn parse(scheme: &Scheme, text: &str, mut follows_password: bool) -> Result<Query> {
    let mut query = Query::new();
    for pair in text.split('&').filter(|pair| !pair.is_empty()) {
        let Some((written_name, value)) = pair.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Err(error!(InvalidOption, "the store's URL has a parameter that is not NAME=VALUE; {ENCODE}"));
        };
        let (name, meaning) = scheme.parameter(written_name).ok_or_else(|| {
            let unknown = match follows_password {
                true => format!("an unknown parameter after a password; {ENCODE}"),
                false => format!("the unknown parameter {}", Quoted(written_name)),
            };
            error!(InvalidOption, "the store's URL has {unknown}; {}", scheme.usage())
        })?;
        follows_password |= names_password(pair);
        let value = match meaning {
            // SQLAlchemy writes a space as `+`, which libpq reads as a plus sign. No setting's name starts with one, so
            // `-c+` shows that spaces were meant.
            _ if name == "options" && value.contains("-c+") => decode(&value.replace('+', " "))?,
            Meaning::OneOf(choices) => choose(written_name, name, &decode(value)?, choices)?,
            Meaning::Switch => switch(value)
                .ok_or_else(|| error!(InvalidOption, "{name} in the store's URL must be true or false"))?
                .to_string(),
            _ => decode(value)?,
        };
        match query.get_mut(name) {
            None => _ = query.insert(name, value),
            // SQLAlchemy lists several hosts this way.
            Some(hosts) if name == "host" => *hosts = format!("{hosts},{value}"),
            Some(earlier) if *earlier == value => {}
            Some(_) => {
                return Err(error!(InvalidOption, "the store's URL gives {name} twice, by one name or two; keep one"));
            }
        }
    }
    match scheme.kind {
        Kind::Postgres => fold_into_sslmode(&mut query),
        Kind::Mysql => fold_into_ssl_mode(&mut query),
        _ => {}
    }
    Ok(query)
}

fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The one of `choices` that `value` stands for.
fn choose(written_name: &str, name: &str, value: &str, choices: &[&str]) -> Result<String> {
    let value = value.to_ascii_lowercase();
    // Only `ssl` may be a yes or a no as well as a mode.
    let wants_tls = switch(&value).filter(|_| written_name == "ssl");
    let value = match (name, value.as_str(), wants_tls) {
        ("sslmode", "no-verify", _) | ("sslmode", _, Some(true)) => "require",
        ("sslmode", _, Some(false)) => "disable",
        ("ssl-mode", "require", _) | ("ssl-mode", _, Some(true)) => "required",
        ("ssl-mode", "disable", _) | ("ssl-mode", _, Some(false)) => "disabled",
        ("ssl-mode", r#"{"rejectunauthorized":true}"#, _) => "verify_identity",
        ("ssl-mode", r#"{"rejectunauthorized":false}"#, _) => "required",
        // Celery writes the names of Python's constants.
        ("ssl_cert_reqs", value, _) => value.trim_start_matches("ssl.").trim_start_matches("cert_"),
        (_, value, _) => value,
    };
    if choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)) {
        return Ok(value.into());
    }
    Err(error!(InvalidOption, "{name} in the store's URL must be one of {}", choices.join(", ")))
}

fn has(query: &Query, name: &str, value: &str) -> bool {
    query.get(name).is_some_and(|given| given == value)
}

/// Says in libpq's terms what Prisma's `sslaccept` asks for.
fn fold_into_sslmode(query: &mut Query) {
    let Some(accept) = query.remove("sslaccept") else { return };
    // To Prisma, `sslcert` is the CA's certificate, which `accept_invalid_certs` leaves unused.
    if !query.contains_key("sslkey")
        && let Some(authority) = query.remove("sslcert")
        && accept == "strict"
    {
        query.entry("sslrootcert").or_insert(authority);
    }
    if accept == "strict" && !has(query, "sslmode", "disable") {
        query.insert("sslmode", "verify-full".into());
    }
}

/// Says as an `ssl-mode` what the switches of Prisma and the Python drivers ask for. The strictest wins.
fn fold_into_ssl_mode(query: &mut Query) {
    let is_on = |name| has(query, name, "true");
    let checks = ["ssl_verify_cert", "ssl_verify_identity", "ssl_check_hostname"];
    if checks.into_iter().any(is_on) || has(query, "sslaccept", "strict") {
        query.insert("ssl-mode", "verify_identity".into());
    } else if has(query, "sslaccept", "accept_invalid_certs") && !query.contains_key("ssl-mode") {
        query.insert("ssl-mode", "required".into());
        query.remove("ssl-ca");
    } else if is_on("ssl_disabled") {
        query.entry("ssl-mode").or_insert("disabled".into());
    }
}
