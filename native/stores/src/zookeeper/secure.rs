//! TLS for `zks://`.

use crate::{Address, Failure, Result, dial, tls};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, pki_types::ServerName};
use snowmint_core::Quoted;
use std::io::{self, Read, Write};
use std::{net::TcpStream, sync::Arc, time::Duration};
use zookeeper_client::TlsOptions;

const CA_PARAMETER: &str = "ssl_ca_certs";

pub struct Secure {
    pub options: TlsOptions,
    /// The same settings, for [`Secure::refusal`].
    config: Arc<ClientConfig>,
}

impl Secure {
    /// Reads the URL's certificates, if it names any.
    pub fn of(address: &Address) -> Result<Option<Self>> {
        let Some(authorities) = address.parameter(CA_PARAMETER) else { return Ok(None) };
        // The driver panics on such a host.
        address.servers.iter().try_for_each(|(host, _)| server_name(host).map(drop))?;
        let text = |path| tls::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(tls::certificates(authorities)?);
        let config = tls::client()?.with_root_certificates(roots);
        let options = TlsOptions::no_ca().with_pem_ca_certs(&text(authorities)?).map_err(Failure::lasting)?;
        let (config, options) = match address.identity() {
            None => (Ok(config.with_no_client_auth()), Ok(options)),
            Some((certificate, key)) => (
                config.with_client_auth_cert(tls::certificates(certificate)?, tls::private_key(key)?),
                options.with_pem_identity(&text(certificate)?, &text(key)?),
            ),
        };
        Ok(Some(Self { config: config.map_err(Failure::lasting)?.into(), options: options.map_err(Failure::lasting)? }))
    }

    /// The failure, if TLS is why a server could not be reached. The driver doesn't say, so this shakes hands itself.
    pub fn refusal(&self, (host, port): (String, u16), timeout: Duration) -> Option<Failure> {
        let session = ClientConnection::new(self.config.clone(), server_name(&host).ok()?).ok()?;
        let greet = move || -> io::Result<usize> {
            let mut stream = StreamOwned::new(session, TcpStream::connect((host, port))?);
            stream.sock.set_read_timeout(Some(timeout))?;
            // In TLS 1.3, a client learns that its certificate was refused only when it reads.
            stream.write_all(b"ruok")?;
            stream.read(&mut [0])
        };
        tls::refusal(&dial::within(timeout, || Ok(greet())).ok()?.err()?, CA_PARAMETER)
    }
}

fn server_name(host: &str) -> Result<ServerName<'static>> {
    ServerName::try_from(host.to_owned())
        .map_err(|_| Failure::lasting(format!("no certificate can be for the host {}", Quoted(host))))
}
