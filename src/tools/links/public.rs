//! Tells the addresses of the public internet from all others, after IANA's special-purpose lists.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The standard library's `is_global` is not stable.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0, ..]
            // Carrier-grade NAT, and Tailscale.
            | [100, 64..=127, ..]
            // Protocol assignments, 6to4 relays and benchmarks.
            | [192, 0, 0, _] | [192, 88, 99, _] | [198, 18..=19, ..]
            // Azure's agent on the host, which only looks public.
            | [168, 63, 129, 16]
            // Multicast, reserved and broadcast.
            | [224..=255, ..]
    );
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let [.., a, b, c, d] = address.octets();
    match address.segments() {
        // Mapped and NAT64 addresses lead to the IPv4 address that they end in.
        [0, 0, 0, 0, 0, 0xffff, _, _] | [0x64, 0xff9b, 0, 0, 0, 0, _, _] => {
            is_public_v4(Ipv4Addr::new(a, b, c, d))
        }
        // Protocol assignments with Teredo, 6to4, and the two ranges for documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x2002, ..] | [0x3fff, 0..=0xfff, ..] => false,
        [first, ..] => (0x2000..=0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_special_range_is_public() {
        let special = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.255.0.1 \
            168.63.129.16 169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 \
            192.168.0.1 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 \
            255.255.255.255 :: ::1 ::8.8.8.8 ::ffff:127.0.0.1 ::ffff:169.254.0.1 ::ffff:0:10.0.0.1 \
            64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::8.8.8.8 100::1 2001::1 2001:2::1 \
            2001:db8::1 2002:7f00:1:: 2002:a00:1::1 3fff::1 5f00::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        for address in special.split(' ') {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn their_neighbours_are() {
        let public = "1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 169.253.0.1 172.15.0.1 \
            172.32.0.0 192.0.1.1 192.169.0.1 198.17.0.1 198.20.0.0 223.255.255.255 ::ffff:1.1.1.1 \
            64:ff9b::1.1.1.1 2001:200::1 2001:4860::1 2003::1 2606:4700::1 2a00::1";
        for address in public.split(' ') {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }
}
