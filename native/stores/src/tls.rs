//! Certificate files, and telling a TLS failure from a network one.

use crate::{Failure, Result};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ClientConfig, ConfigBuilder, WantsVerifier};
use snowmint_core::Quoted;
use std::{error::Error, fs, io, sync::Arc};

pub fn read(path: &str) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| Failure::lasting(format!("could not read {}: {error}", Quoted(path))))
}

pub fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_slice_iter(&read(path)?).collect::<std::result::Result<Vec<_>, _>>() {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => Err(Failure::lasting(format!("{} is not a file of PEM certificates", Quoted(path)))),
    }
}

pub fn private_key(path: &str) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(&read(path)?)
        .map_err(|_| Failure::lasting(format!("{} is not an unencrypted PEM private key", Quoted(path))))
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc is much larger")]
pub fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

pub fn client() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>> {
    ClientConfig::builder_with_provider(provider().into())
        .with_safe_default_protocol_versions()
        .map_err(Failure::lasting)
}

/// The Redis, MySQL and ZooKeeper drivers use the process's provider, and panic if features leave the choice open.
pub fn choose_provider() {
    _ = provider().install_default();
}

/// The failure, if TLS is what refused. `ca_parameter` is how this kind of URL names a CA file.
pub fn refusal(error: &(dyn Error + 'static), ca_parameter: &str) -> Option<Failure> {
    if let Some(error) = error.downcast_ref::<rustls::Error>() {
        let failure = Failure::lasting(format!("TLS failed: {error}"));
        return Some(match error {
            rustls::Error::InvalidCertificate(_) => failure.advise(&format!(
                "the server needs a current certificate for the URL's host, from a trusted CA: \
                 {ca_parameter}=FILE names one"
            )),
            rustls::Error::AlertReceived(rustls::AlertDescription::InternalError) | rustls::Error::DecryptError => {
                Failure::passing(failure.cause)
            }
            _ => {
                failure.advise("check that the port speaks TLS 1.2 or later, and whether it needs a client certificate")
            }
        });
    }
    // The `source` of an `Arc` or of an I/O error skips the error that it wraps.
    if let Some(shared) = error.downcast_ref::<Arc<dyn Error + Send + Sync>>() {
        return refusal(&**shared, ca_parameter);
    }
    let inner: &(dyn Error + 'static) = match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref()?,
        None => error.source()?,
    };
    refusal(inner, ca_parameter)
}
