//! TLS with the meanings that libpq gives to `sslmode`.

use crate::{Address, Failure, Result, tls};
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use std::sync::Arc;

pub fn config(address: &Address, mode: &str) -> Result<ClientConfig> {
    let roots = match (mode, address.parameter("sslrootcert")) {
        ("verify-full", None | Some("system")) => Some(rustls_native_certs::load_native_certs().certs),
        ("disable", _) | (_, None) => None,
        (_, Some(path)) => Some(tls::certificates(path)?),
    };
    let roots = roots.map(|certificates| {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        roots
    });
    let verifier = Verifier {
        checks_key: roots.is_some() || address.parameter("channel_binding") == Some("require"),
        checks_name: mode == "verify-full",
        roots,
        algorithms: tls::provider().signature_verification_algorithms,
    };
    let builder = tls::client()?.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    match address.identity() {
        Some((certificate, key)) => builder
            .with_client_auth_cert(tls::certificates(certificate)?, tls::private_key(key)?)
            .map_err(|error| Failure::lasting(format!("sslcert and sslkey can't be used: {error}"))),
        None => Ok(builder.with_no_client_auth()),
    }
}

/// libpq's three degrees of checking: none, the issuer, or the issuer and the name.
#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_name: bool,
    /// Off where any certificate will do, because rustls can't take the key from an old, version 1 certificate.
    checks_key: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        if let Some(roots) = &self.roots {
            let certificate = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&certificate, roots, intermediates, now, self.algorithms.all)?;
            if self.checks_name {
                verify_server_name(&certificate, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        if !self.checks_key {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        if !self.checks_key {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
