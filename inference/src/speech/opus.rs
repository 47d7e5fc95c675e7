//! A voice note as Discord and Telegram record it, Opus in Ogg, to the samples that Whisper takes.

use std::{io::Cursor, time::Duration};

use anyhow::{Context, Result, ensure};
use candle_transformers::models::whisper::SAMPLE_RATE;
use ogg::PacketReader;
use opus_decoder::OpusDecoder;

/// A longer one would hold everyone else's up for minutes.
const LONGEST: Duration = Duration::from_secs(10 * 60);

pub fn samples(file: &[u8]) -> Result<Vec<f32>> {
    let mut packets = PacketReader::new(Cursor::new(file));
    let head = packets.read_packet().ok().flatten().filter(|it| it.data.starts_with(b"OpusHead"));
    let head = head.context(
        "the built-in model hears voice notes, which are Opus in Ogg, and no other sound file",
    )?;
    let channels = head.data.get(9).copied().map_or(0, usize::from);
    let mut decoder =
        OpusDecoder::new(SAMPLE_RATE as u32, channels).context("it has more than two channels")?;
    let (mut samples, mut frame) =
        (Vec::new(), vec![0.0; decoder.max_frame_size_per_channel() * channels]);
    // What was said before a file breaks off is still worth hearing.
    while let Ok(Some(packet)) = packets.read_packet() {
        if packet.stream_serial() == head.stream_serial() && !packet.data.starts_with(b"OpusTags") {
            let length = decoder
                .decode_float(&packet.data, &mut frame, false)
                .context("the voice note is damaged")?;
            samples.extend(
                frame
                    .chunks(channels)
                    .take(length)
                    .map(|it| it.iter().sum::<f32>() / channels as f32),
            );
        }
        ensure!(
            samples.len() <= SAMPLE_RATE * LONGEST.as_secs() as usize,
            "the voice note is longer than {} minutes",
            LONGEST.as_secs() / 60
        );
    }
    Ok(samples)
}
