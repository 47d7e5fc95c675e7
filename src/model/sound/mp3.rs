//! MP3, as its bare frames. A server that streams may send a file for each sentence, whose tags
//! would give the length of the first alone.

use std::time::Duration;

use super::Frame;

const MPEG_1_KBITS: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_KBITS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG_1_RATES: [usize; 3] = [44_100, 48_000, 32_000];
/// A frame that holds a file's length in place of sound says so within these.
const MARKED_WITHIN: usize = 40;

/// `None` unless it is MP3 from end to end.
pub fn read(mut rest: &[u8]) -> Option<(Vec<u8>, Vec<Frame>)> {
    let (mut file, mut frames) = (Vec::new(), Vec::new());
    while !rest.is_empty() {
        if let Some(length) = tag_length(rest) {
            rest = rest.get(length..)?;
            continue;
        }
        let frame = frame(rest)?;
        let bytes = rest.split_off(..frame.bytes)?;
        if !bytes.windows(4).take(MARKED_WITHIN).any(|it| it == b"Xing" || it == b"Info") {
            file.extend_from_slice(bytes);
            frames.push(frame);
        }
    }
    (!frames.is_empty()).then_some((file, frames))
}

fn tag_length(bytes: &[u8]) -> Option<usize> {
    if bytes.starts_with(b"TAG") {
        return Some(128);
    }
    let size = bytes.strip_prefix(b"ID3")?.get(3..7)?;
    Some(10 + size.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 127)))
}

/// The one of Layer III that begins here.
fn frame(bytes: &[u8]) -> Option<Frame> {
    let &[0xff, kind, rates, ..] = bytes else { return None };
    let (kbits, slower, samples) = match kind & 0xfe {
        0xfa => (MPEG_1_KBITS, 1, 1152),
        0xf2 => (MPEG_2_KBITS, 2, 576),
        0xe2 => (MPEG_2_KBITS, 4, 576),
        _ => return None,
    };
    let kbits = kbits.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate = MPEG_1_RATES.get(usize::from(rates >> 2 & 3))? / slower;
    Some(Frame {
        lasts: Duration::from_secs(samples as u64) / rate as u32,
        bytes: samples * kbits * 125 / rate + usize::from(rates >> 1 & 1),
    })
}
