//! Opus in Ogg, written again as one stream. A server that streams may send one for each sentence,
//! of which a player would take only the first.

use std::{io::Cursor, time::Duration};

use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};

use super::Frame;

const HEAD: &[u8] = b"OpusHead";
const TAGS: &[u8] = b"OpusTags";
/// With no vendor and no comment.
const NO_TAGS: &[u8] = b"OpusTags\0\0\0\0\0\0\0\0";
/// Opus counts time in these, whatever the rate of the sound.
const SAMPLES_A_SECOND: u32 = 48_000;
/// About a second, so that a player can seek.
const PACKETS_A_PAGE: usize = 50;
const SERIAL: u32 = 1;
const DAMAGED: &str = "damaged Opus";

/// The first page has a header of 27 bytes, and one more for its one packet.
pub fn is_in(answer: &[u8]) -> bool {
    answer.starts_with(b"OggS") && answer.get(28..).is_some_and(|it| it.starts_with(HEAD))
}

pub fn read(answer: &[u8]) -> Result<(Vec<u8>, Vec<Frame>), &'static str> {
    let (mut head, mut sound, mut rest) = (None, Vec::new(), Cursor::new(answer));
    while rest.position() < answer.len() as u64 {
        // The next stream may have the same serial number, which one reader would take for a fault.
        let (mut packets, mut has_ended) = (PacketReader::new(&mut rest), false);
        while !has_ended {
            // Some servers lose the last page, and with it the last words.
            let packet =
                packets.read_packet().map_err(|_| DAMAGED)?.ok_or("Opus that breaks off")?;
            has_ended = packet.last_in_stream();
            if packet.data.starts_with(HEAD) {
                head.get_or_insert(packet.data);
            } else if !packet.data.is_empty() && !packet.data.starts_with(TAGS) {
                sound.push((samples(&packet.data).ok_or(DAMAGED)?, packet.data));
            }
        }
    }
    let head = head.ok_or(DAMAGED)?;
    let frame = |(samples, packet): &(u32, Vec<u8>)| Frame {
        lasts: Duration::from_secs(1) * *samples / SAMPLES_A_SECOND,
        bytes: packet.len(),
    };
    Ok((write(&head, &sound).map_err(|_| DAMAGED)?, sound.iter().map(frame).collect()))
}

fn write(head: &[u8], sound: &[(u32, Vec<u8>)]) -> std::io::Result<Vec<u8>> {
    use PacketWriteEndInfo::*;
    let (mut file, mut position) = (PacketWriter::new(Vec::new()), 0);
    file.write_packet(head, SERIAL, EndPage, 0)?;
    file.write_packet(NO_TAGS, SERIAL, EndPage, 0)?;
    for ((samples, packet), number) in sound.iter().zip(1..) {
        position += u64::from(*samples);
        let end = match number % PACKETS_A_PAGE {
            _ if number == sound.len() => EndStream,
            0 => EndPage,
            _ => NormalPacket,
        };
        file.write_packet(&packet[..], SERIAL, end, position)?;
    }
    Ok(file.into_inner())
}

/// By its first bytes, as RFC 6716 has it in section 3.1.
fn samples(packet: &[u8]) -> Option<u32> {
    let first = *packet.first()?;
    let each = match usize::from(first >> 3) {
        silk @ ..12 => [480, 960, 1920, 2880][silk % 4],
        hybrid @ 12..16 => [480, 960][hybrid % 2],
        celt => [120, 240, 480, 960][celt % 4],
    };
    let frames = match first & 3 {
        0 => 1,
        1 | 2 => 2,
        _ => u32::from(packet.get(1)? & 63),
    };
    Some(each * frames).filter(|samples| (1..=5760).contains(samples))
}
