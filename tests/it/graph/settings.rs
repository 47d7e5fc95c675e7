//! What `betimes check` says of `[graph]`.

use std::{io::Write, net::TcpListener, thread};

use super::{Neo4j, neo4j::PASSWORD};
use crate::harness::Bot;

/// A server of ours that gives each client this answer, and hangs up.
fn answering(answer: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let _gone = std::io::Read::read(&mut client, &mut [0; 64])
                .and_then(|_| client.write_all(answer.as_bytes()));
        }
    });
    format!("[graph]\nurl = 'bolt://{address}'\n")
}

pub fn nowhere(more: &str) -> String {
    answering("") + more
}

#[test]
fn a_bad_section_is_named_with_its_cure() {
    for (keys, words) in [
        ("scopes = '*'", ["graph.url", "bolt://"]),
        ("url = 'http://127.0.0.1:7474'", ["graph.url", "not a Bolt address"]),
        ("url = 'localhost:7687'", ["graph.url", "not a Bolt address"]),
        ("url = 'bolt://neo4j:hunter2@127.0.0.1'", ["graph.url", "password_file"]),
        ("url = 'bolt://127.0.0.1/memory'", ["graph.url", "database"]),
        ("password_file = 'absent'", ["graph.password_file", "absent"]),
    ] {
        let said = Bot::new(&format!("[graph]\n{keys}")).refuses(&["check", "--offline"], &words);
        assert!(!said.contains("hunter2"), "{said}");
    }
    Bot::new("").refuses(&["graph", "sync"], &["graph.url"]);
}

#[test]
fn a_wrong_address_is_named() {
    Bot::new(&nowhere(""))
        .refuses(&["check"], &["FIX  graph.url: nothing answers at bolt://127.0.0.1:"]);
    Bot::new(&answering("HTTP/1.1 400 Bad Request\r\n\r\n"))
        .refuses(&["check"], &["does not speak Bolt"]);
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn a_wrong_password_or_database_is_named() {
    let neo4j = Neo4j::take_turn();
    let bot = |more: &str| Bot::new(&format!("[graph]\nurl = '{}'\n{more}", neo4j.url()));
    let said = bot("password = 'hunter2'")
        .refuses(&["check"], &["graph.password: Neo4j refuses the user `neo4j`"]);
    assert!(!said.contains("hunter2"));
    bot("").refuses(&["check"], &["graph.password: it is not set"]);
    bot(&format!("password = '{PASSWORD}'\ndatabase = 'other'"))
        .refuses(&["check"], &["graph.database", "`other`"]);

    let right = bot("password_file = 'password'");
    right.write("password", format!("{PASSWORD}\r\n"));
    assert!(right.output(&["check"]).contains("ok   Neo4j 5.26"));
}
