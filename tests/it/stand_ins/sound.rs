//! Plays a voice message, as a platform's app would.

use std::io::Cursor;

use ogg::PacketReader;
use opus_decoder::OpusDecoder;

const RATE: u32 = 48_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Played {
    pub seconds: f64,
    /// From 0 to 1. `None` for MP3, whose frames are only counted.
    pub loudest: Option<f32>,
}

impl Played {
    /// "Hello there", from `espeak-ng` through `opusenc`.
    pub const HELLO: &[u8] = include_bytes!("hello.opus");

    /// 24 ms of silence.
    pub fn mp3_frame() -> Vec<u8> {
        [&[0xff, 0xf3, 0x44, 0xc0][..], &[0; 92]].concat()
    }

    pub(super) fn of(name: &str, file: &[u8]) -> Result<Self, &'static str> {
        let frame = Self::mp3_frame();
        match name.rsplit_once('.') {
            Some((_, "ogg")) => {
                opus(file).ok_or("a voice message that is not one whole Opus stream")
            }
            Some((_, "mp3"))
                if !file.is_empty() && file.chunks(frame.len()).all(|it| it == frame) =>
            {
                Ok(Self { seconds: (file.len() / frame.len()) as f64 * 0.024, loudest: None })
            }
            _ => Err("a voice message that is neither Ogg nor MP3"),
        }
    }
}

fn opus(file: &[u8]) -> Option<Played> {
    let mut packets = PacketReader::new(Cursor::new(file));
    let head = packets.read_packet().ok()?.filter(|it| it.data.starts_with(b"OpusHead"))?;
    packets.read_packet().ok()?.filter(|it| it.data.starts_with(b"OpusTags"))?;
    let channels = usize::from(head.data[9]);
    let mut decoder = OpusDecoder::new(RATE, channels).ok()?;
    let mut frame = vec![0.0; decoder.max_frame_size_per_channel() * channels];
    let (mut samples, mut loudest) = (0, 0.0_f32);
    loop {
        let packet = packets.read_packet().ok()??;
        let length = decoder.decode_float(&packet.data, &mut frame, false).ok()?;
        samples += length as u64;
        loudest = frame[..length * channels].iter().fold(loudest, |most, it| most.max(it.abs()));
        if packet.last_in_stream() {
            // An app shows the length that the last page gives.
            let is_whole = packets.read_packet().ok()?.is_none() && packet.absgp_page() == samples;
            let seconds = samples as f64 / f64::from(RATE);
            return is_whole.then_some(Played { seconds, loudest: Some(loudest) });
        }
    }
}
