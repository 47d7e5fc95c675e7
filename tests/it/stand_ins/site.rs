//! A web site that serves what a test gives it and records its visits, and a maker of small PDFs.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    extract::Request,
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Redirect, Response},
};

use super::server::Server;

type Page = Box<dyn Fn() -> Response + Send>;

pub struct Site {
    server: Server,
    pages: Arc<Mutex<HashMap<String, Page>>>,
    visits: Arc<Mutex<Vec<(String, HeaderMap)>>>,
}

impl Site {
    /// The table that admits it by its address, and not as `localhost`.
    pub const ALLOWED: &str = "[tools]\nallow_hosts = ['127.0.0.1']\n";

    pub fn start() -> Self {
        let site =
            Self { server: Server::reserve(), pages: Arc::default(), visits: Arc::default() };
        let (pages, visits) = (site.pages.clone(), site.visits.clone());
        site.server.serve(Router::new().fallback(move |request: Request| async move {
            let path = request.uri().path();
            visits.lock().unwrap().push((path.to_owned(), request.headers().clone()));
            pages
                .lock()
                .unwrap()
                .get(path)
                .map_or(StatusCode::NOT_FOUND.into_response(), |page| page())
        }));
        site
    }

    pub fn link(&self, path: &str) -> String {
        format!("http://{}{path}", self.server.address)
    }

    /// This and the next three return the link.
    pub fn answer<R: IntoResponse>(
        &self,
        path: &str,
        page: impl Fn() -> R + Send + 'static,
    ) -> String {
        self.pages
            .lock()
            .unwrap()
            .insert(path.to_owned(), Box::new(move || page().into_response()));
        self.link(path)
    }

    pub fn file(
        &self,
        path: &str,
        content_type: &'static str,
        bytes: impl Into<Vec<u8>>,
    ) -> String {
        let bytes = bytes.into();
        self.answer(path, move || ([("content-type", content_type)], bytes.clone()))
    }

    /// With a menu and a footer around it.
    pub fn article(&self, path: &str, title: &str, text: &str) -> String {
        let html = format!(
            "<!doctype html><title>{title}</title><script>track('script')</script>\
             <nav><a href='/'>Home</a> <a href='/shop'>Shop</a></nav>\
             <article><p>{text}</p></article><footer>All rights reserved</footer>"
        );
        self.answer(path, move || Html(html.clone()))
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        let to = to.to_owned();
        self.answer(path, move || Redirect::temporary(&to))
    }

    /// Each request's path and headers.
    pub fn visits(&self) -> Vec<(String, HeaderMap)> {
        self.visits.lock().unwrap().clone()
    }
}

/// One page for each text, which is ASCII without brackets.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let contents = pages.iter().map(|text| format!("BT /F 12 Tf 72 720 Td ({text}) Tj ET"));
    let font = "/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding";
    pdf_of(font, "", contents.map(String::into_bytes).collect())
}

/// `font` is the dictionary of `/F`, and `filter` is added to that of each page's content.
pub fn pdf_of(font: &str, filter: &str, contents: Vec<Vec<u8>>) -> Vec<u8> {
    let kids: String = (0..contents.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", contents.len()).into_bytes(),
        format!("<< /Type /Font {font} >>").into_bytes(),
    ];
    for content in contents {
        let page = format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {} 0 R /Resources << /Font << /F 3 0 R >> >> >>",
            objects.len() + 2
        );
        let head = format!("<< /Length {} {filter} >>\nstream\n", content.len());
        objects.extend([page.into_bytes(), [head.as_bytes(), &content, b"\nendstream"].concat()]);
    }
    let (mut file, size) = (b"%PDF-1.4\n".to_vec(), objects.len() + 1);
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    index +=
        &format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, index.into_bytes()].concat()
}
