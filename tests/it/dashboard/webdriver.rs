//! Headless Chromium, driven through `chromedriver`.

use std::{
    fs::{self, File},
    process::{Child, Command},
};

use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::client::Client;
use crate::harness::{wait_for, wait_until};

/// WebDriver's name for the id of an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
pub const ENTER: char = '\u{e007}';
/// The resolver's rule keeps the browser's own background traffic off the network.
const FLAGS: [&str; 5] = [
    "--headless",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--lang=en",
];

pub struct Browser {
    driver: Child,
    session: String,
    client: Client,
    _folder: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("log");
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", folder.path()).stdout(File::create(&log).unwrap());
        let driver = command.spawn().expect("chromedriver is not installed");
        let session = wait_for("chromedriver's port", || {
            let log = fs::read_to_string(&log).ok()?;
            let port = log.split_once("successfully on port ")?.1.split_once('.')?.0;
            Some(format!("http://127.0.0.1:{port}/session"))
        });
        let mut browser = Self { driver, session, client: Client::new(), _folder: folder };

        // Chromium's sandbox refuses to start as root.
        let as_root = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let options = json!({"args": Vec::from_iter(FLAGS.into_iter().chain(as_root))});
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let id = browser.post("", wanted)["sessionId"].take();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    pub fn set_width(&self, pixels: u32) {
        let size = json!({"width": pixels, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.post("/goog/cdp/execute", command);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_until_settled();
        self.post(&format!("{}/click", self.find(selector)), json!({}));
    }

    /// As a hand does it: the second click comes to the same spot, whatever is there by then.
    pub fn double_click(&self, selector: &str, pause_ms: u32) {
        self.wait_until_settled();
        let centre = self.evaluate(&format!(
            "(it => (it.scrollIntoView({{block: 'center'}}), it.getBoundingClientRect()))(document.querySelector({}))",
            json!(selector)
        ));
        let at = |start: &str, size: &str| {
            (centre[start].as_f64().unwrap() + centre[size].as_f64().unwrap() / 2.0) as i64
        };
        let [down, up] = ["pointerDown", "pointerUp"].map(|it| json!({"type": it, "button": 0}));
        let moves = json!([
            {"type": "pointerMove", "x": at("x", "width"), "y": at("y", "height")},
            down, up, {"type": "pause", "duration": pause_ms}, down, up,
        ]);
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]}),
        );
    }

    /// After a change, a page takes no click for a moment.
    fn wait_until_settled(&self) {
        wait_until("the page to settle", || self.evaluate("document.getAnimations().length") == 0);
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, words: &str) -> String {
        let look = format!("document.querySelector({})?.innerText ?? ''", json!(selector));
        wait_for(&format!("{words:?} in {selector}"), || {
            self.evaluate(&look).as_str().filter(|it| it.contains(words)).map(str::to_owned)
        })
    }

    #[track_caller]
    pub fn type_in(&self, selector: &str, keys: &str) {
        self.post(&format!("{}/value", self.find(selector)), json!({"text": keys}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// What a reader sees in the element, once the page has one.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let element = format!("document.querySelector({})", json!(selector));
        wait_until(selector, || self.evaluate(&format!("{element} !== null")) == true);
        self.evaluate(&format!("{element}.innerText")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn find(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found[ELEMENT].as_str().unwrap())
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.client.http.post(format!("{}{path}", self.session));
        let answer = self.client.try_send(request.body(body.to_string())).unwrap();
        assert_eq!(answer.status, 200, "{body}: {}", answer.text);
        serde_json::from_str::<Value>(&answer.text).unwrap()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.client.try_send(self.client.http.request(Method::DELETE, &self.session));
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
