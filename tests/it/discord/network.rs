//! Proxies and certificates, for the gateway and for every other client.

use std::fs;

use super::relay::Relays;
use crate::{
    scene::{ANA, Scene},
    stand_ins::{Discord, Platform, Telegram, Trouble, Upload},
};

fn rewrite_config<P>(scene: &Scene<P>, old: &str, new: &str) {
    let config = fs::read_to_string(scene.bot.path("config.toml")).unwrap();
    assert!(config.contains(old), "{config}");
    scene.bot.write("config.toml", config.replace(old, new));
}

fn move_discord(scene: &Scene<Discord>, url: &str) {
    rewrite_config(scene, &scene.platform.url(), url);
    url.clone_into(&mut scene.platform.world().public_url);
}

fn trust<P>(scene: &mut Scene<P>, authorities: &str) {
    scene.bot.write("authorities.pem", authorities);
    scene.bot.set_env("SSL_CERT_FILE", scene.bot.path("authorities.pem"));
}

/// Through the API, the incoming messages, a download and the model.
fn everything_works<P: Platform>(scene: &mut Scene<P>) {
    scene.bot.output(&["check"]);
    scene.start_bot();
    scene.platform.upload(ANA, "my cat", &[Upload::Photo]);
    scene.ledger().wait_for_text(ANA, "my cat");
    assert!(
        scene.model.requests_about("my cat")[0].to_string().contains(Upload::PHOTO_AS_DATA_URL)
    );
}

fn seeing<P: Platform>() -> Scene<P> {
    let scene = Scene::prepare();
    scene.configure(P::GROUP, "vision = true\nembeddings = \"stand-in\"");
    scene
}

/// Returns with Discord at an address that refuses connections, and the address where it is.
fn with_no_direct_route(relays: &Relays) -> (Scene<Discord>, String) {
    let mut scene = seeing::<Discord>();
    trust(&mut scene, &relays.authority);
    move_discord(&scene, &format!("https://{}", relays.closed_port()));
    let hidden = relays.with_tls(&scene.platform.url());
    (scene, hidden)
}

#[test]
fn all_of_discord_goes_through_the_proxy_in_https_proxy() {
    let relays = Relays::start();
    let (mut scene, hidden) = with_no_direct_route(&relays);
    scene.bot.set_env("HTTPS_PROXY", relays.http_proxy_to(&hidden));
    everything_works(&mut scene);
}

#[test]
fn all_of_discord_goes_through_the_proxy_in_its_setting() {
    let relays = Relays::start();
    let http = |hidden: &str| relays.http_proxy_to(hidden);
    let proxies: [&dyn Fn(&str) -> String; 3] =
        [&http, &|hidden| relays.with_tls(&http(hidden)), &|hidden| relays.socks_proxy_to(hidden)];
    for proxy_to in proxies {
        let (mut scene, hidden) = with_no_direct_route(&relays);
        rewrite_config(&scene, "[discord]", &format!("[discord]\nproxy = {:?}", proxy_to(&hidden)));
        everything_works(&mut scene);
    }
}

#[test]
fn the_gateway_goes_through_the_proxy_in_all_proxy() {
    let (relays, mut scene) = (Relays::start(), Scene::<Discord>::prepare());
    move_discord(&scene, &format!("http://{}", relays.closed_port()));
    scene.bot.set_env("ALL_PROXY", relays.socks_proxy_to(&scene.platform.url()));
    scene.start_bot();
    scene.platform.dm(ANA, "/help");
    scene.ledger().wait_for_text(ANA, "/reachout");
}

#[test]
fn no_proxy_exempts_the_gateway_too() {
    let (relays, mut scene) = (Relays::start(), seeing::<Discord>());
    scene.bot.set_env("ALL_PROXY", format!("socks5://{}", relays.closed_port()));
    scene.bot.refuses(&["check"], &["Discord is unavailable", "discord.proxy"]);
    scene.bot.set_env("NO_PROXY", "127.0.0.1");
    everything_works(&mut scene);
}

#[test]
fn check_tries_the_gateway_and_begins_no_session() {
    let scene = Scene::<Discord>::prepare();
    scene.platform.troubles().plan("/ get", [Trouble::Status(403)]);
    scene.bot.refuses(&["check"], &["signed in as Wren", "gateway is unavailable", "403"]);
    assert!(scene.bot.output(&["check"]).contains("gateway answers"));
    assert_eq!(scene.platform.world().gateway.sessions_begun, 0);
}

fn a_private_authority_counts_once_it_is_named<P: Platform>(relays: &Relays, mut scene: Scene<P>) {
    rewrite_config(&scene, &scene.model.url(), &relays.with_tls(&scene.model.url()));
    let said = scene.bot.refuses(&["check"], &["UnknownIssuer", "FIX  Model", "FIX  Embeddings"]);
    assert!(!said.contains("signed in"), "{said}");
    trust(&mut scene, &relays.authority);
    everything_works(&mut scene);
}

#[test]
fn a_private_authority_counts_for_discord_and_the_model() {
    let (relays, scene) = (Relays::start(), seeing::<Discord>());
    move_discord(&scene, &relays.with_tls(&scene.platform.url()));
    a_private_authority_counts_once_it_is_named(&relays, scene);
}

#[test]
fn a_private_authority_counts_for_telegram_and_the_model() {
    let (relays, scene) = (Relays::start(), seeing::<Telegram>());
    rewrite_config(&scene, &scene.platform.url(), &relays.with_tls(&scene.platform.url()));
    a_private_authority_counts_once_it_is_named(&relays, scene);
}

#[test]
fn a_host_with_no_certificates_works() {
    let mut scene = seeing::<Discord>();
    trust(&mut scene, "");
    everything_works(&mut scene);
}

#[test]
fn a_file_of_certificates_that_cannot_be_read_is_named() {
    let mut scene = Scene::<Discord>::prepare();
    scene.bot.set_env("SSL_CERT_FILE", scene.bot.path("missing.pem"));
    scene.start_bot();
    scene.bot.wait_for_log("missing.pem");
}
