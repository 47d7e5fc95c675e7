//! Asks for a link and follows its redirects, connecting to public addresses only.

use std::{collections::BTreeSet, error::Error, iter, net::IpAddr, sync::Arc};

use reqwest::{
    Client, Response, Url,
    dns::{Addrs, Name, Resolve, Resolving},
    header::{ACCEPT, LOCATION},
    redirect::Policy,
};

use super::public::is_public;
use crate::tools::Unread;

const MOST_REDIRECTS: usize = 8;
const USER_AGENT: &str =
    concat!("Mozilla/5.0 (compatible; Betimes/", env!("CARGO_PKG_VERSION"), ")");
const WANTED: &str = "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.8";

pub async fn get(url: &str, allowed_hosts: &Arc<BTreeSet<String>>) -> Result<Response, Unread> {
    let guard = Guard(allowed_hosts.clone());
    // A proxy would resolve names itself, past the guard.
    let client = Client::builder()
        .tls_backend_preconfigured(crate::tls::config())
        .no_proxy()
        .dns_resolver(guard.clone())
        .redirect(Policy::none())
        .user_agent(USER_AGENT)
        .build()
        .map_err(|_| Unread::Unreachable)?;
    let mut next = Url::parse(url);
    for _ in 0..=MOST_REDIRECTS {
        let url = guard.vet(next.map_err(|_| Unread::NotWeb)?)?;
        let response = client.get(url).header(ACCEPT, WANTED).send().await.map_err(cause)?;
        let status = response.status();
        match response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            Some(to) => next = response.url().join(&String::from_utf8_lossy(to.as_bytes())),
            None if status.is_success() => return Ok(response),
            None => return Err(Unread::Status(status.as_u16())),
        }
    }
    Err(Unread::Redirects)
}

fn cause(error: reqwest::Error) -> Unread {
    let mut causes = iter::successors(error.source(), |&it| it.source());
    causes.find_map(|it| it.downcast_ref().copied()).unwrap_or(Unread::Unreachable)
}

/// It is the client's resolver, so the addresses that it passes are the ones connected to.
#[derive(Clone)]
struct Guard(Arc<BTreeSet<String>>);

impl Guard {
    fn allows(&self, host: &str) -> bool {
        self.0.contains(host.trim_end_matches('.'))
    }

    /// An address in the link itself never reaches the resolver.
    fn vet(&self, mut url: Url) -> Result<Url, Unread> {
        let is_web = ["http", "https"].contains(&url.scheme());
        let host = url.host_str().filter(|_| is_web).ok_or(Unread::NotWeb)?;
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        if address.is_ok_and(|it| !is_public(it)) && !self.allows(host) {
            return Err(Unread::Private);
        }
        // The client would send these as a login.
        url.set_password(None).and_then(|()| url.set_username("")).map_err(|()| Unread::NotWeb)?;
        Ok(url)
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let is_allowed = self.allows(name.as_str());
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let fit = Vec::from_iter(found.filter(|it| is_allowed || is_public(it.ip())));
            if fit.is_empty() {
                return Err(Unread::Private.into());
            }
            Ok(Box::new(fit.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vet(link: &str) -> Result<String, Unread> {
        let guard = Guard(Arc::new(["192.168.1.5".to_owned()].into()));
        guard.vet(Url::parse(link).unwrap()).map(String::from)
    }

    #[test]
    fn a_private_address_is_known_however_it_is_spelled() {
        let hosts = "127.1 2130706433 0x7f.0.0.1 0177.0.0.1 127.0.0.1. １２７。０。０。１ %31%32%37.0.0.1 0 \
                     [::1] [::ffff:7f00:1] [::ffff:10.0.0.1] example.org@10.0.0.1 192.168.1.5@192.168.1.6";
        for host in hosts.split(' ') {
            assert_eq!(vet(&format!("http://{host}/")), Err(Unread::Private), "{host}");
        }
    }

    #[test]
    fn only_web_links_pass_and_without_their_login() {
        for link in ["file:///notes.txt", "ftp://example.org/", "data:text/plain,hi"] {
            assert_eq!(vet(link), Err(Unread::NotWeb), "{link}");
        }
        assert_eq!(vet("https://ann:pw@example.org/a").unwrap(), "https://example.org/a");
        assert_eq!(vet("http://192.168.1.5:81/").unwrap(), "http://192.168.1.5:81/");
    }
}
