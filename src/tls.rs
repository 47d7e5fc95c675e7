//! The authorities that every connection trusts: to a platform, a model or a proxy.

use std::sync::{Arc, LazyLock};

use rustls::{ClientConfig, RootCertStore};
use tracing::warn;

static CONFIG: LazyLock<ClientConfig> = LazyLock::new(|| {
    #[expect(deprecated, reason = "the platforms' libraries use ring; one TLS backend is enough")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(authorities())
        .with_no_client_auth()
});

pub fn config() -> ClientConfig {
    CONFIG.clone()
}

/// Mozilla's are built in, for a host that has none and for a file with only a private one.
/// The host's are those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, or else the system's.
fn authorities() -> RootCertStore {
    let mut authorities = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    let of_the_host = rustls_native_certs::load_native_certs();
    for error in of_the_host.errors {
        warn!("some of the host's certificates cannot be used: {error}");
    }
    authorities.add_parsable_certificates(of_the_host.certs);
    authorities
}
