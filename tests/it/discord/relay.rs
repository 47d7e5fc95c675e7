//! What may stand between the bot and a stand-in: TLS under a private authority, or a proxy.

use std::{io, net::SocketAddr, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, pki_types::PrivatePkcs8KeyDer};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpSocket, TcpStream},
    runtime::{Builder, Runtime},
};
use tokio_rustls::TlsAcceptor;

/// Each of its ports leads to one loopback server, whatever a client asks for.
pub struct Relays {
    runtime: Runtime,
    tls: TlsAcceptor,
    /// In PEM.
    pub authority: String,
    closed: TcpSocket,
}

impl Relays {
    pub fn start() -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "A private authority");
        let authority =
            CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let (key, name) = (KeyPair::generate().unwrap(), ["127.0.0.1".to_owned()]);
        let certificate =
            CertificateParams::new(name).unwrap().signed_by(&key, &authority).unwrap();
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        #[expect(deprecated, reason = "it is the one that the binary is built with")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider);
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate.into()], key.into()).unwrap();
        let closed = TcpSocket::new_v4().unwrap();
        closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self {
            runtime: Builder::new_multi_thread().worker_threads(1).enable_io().build().unwrap(),
            tls: Arc::new(config).into(),
            authority: authority.pem(),
            closed,
        }
    }

    /// An address that refuses connections.
    pub fn closed_port(&self) -> SocketAddr {
        self.closed.local_addr().unwrap()
    }

    /// The same service under an `https` address.
    pub fn with_tls(&self, url: &str) -> String {
        let (server, tls) = (address_in(url), self.tls.clone());
        let front = self.serve(server, move |client| tls.accept(client));
        url.replace(&format!("http://{server}"), &format!("https://{front}"))
    }

    pub fn http_proxy_to(&self, url: &str) -> String {
        let proxy = self.serve(address_in(url), |mut client| async {
            let mut head = Vec::new();
            while !head.ends_with(b"\r\n\r\n") {
                head.push(client.read_u8().await?);
            }
            assert!(head.starts_with(b"CONNECT "));
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
            Ok(client)
        });
        format!("http://{proxy}")
    }

    pub fn socks_proxy_to(&self, url: &str) -> String {
        let proxy = self.serve(address_in(url), |mut client| async {
            // Version 5 and its one way to sign in, and then a request for an IPv4 address.
            client.read_exact(&mut [0; 3]).await?;
            client.write_all(&[5, 0]).await?;
            client.read_exact(&mut [0; 10]).await?;
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
            Ok(client)
        });
        format!("socks5://{proxy}")
    }

    fn serve<Greeting, Client>(
        &self,
        server: SocketAddr,
        greet: impl Fn(TcpStream) -> Greeting + Send + 'static,
    ) -> SocketAddr
    where
        Greeting: Future<Output = io::Result<Client>> + Send + 'static,
        Client: AsyncRead + AsyncWrite + Unpin + Send,
    {
        let listener = self.runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        self.runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let greeting = greet(client);
                tokio::spawn(async move {
                    let mut client = greeting.await?;
                    copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await
                });
            }
        });
        address
    }
}

fn address_in(url: &str) -> SocketAddr {
    url.split('/').nth(2).unwrap().parse().unwrap()
}
