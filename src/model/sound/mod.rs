//! Makes a voice message of what a speech server sent, without decoding it.

mod mp3;
mod opus;

use std::time::Duration;

use crate::chat::{Recording, SoundFormat};

/// Discord's apps take a point for each tenth of a second, and no more than 256.
const POINT: Duration = Duration::from_millis(100);
const MOST_POINTS: usize = 256;

/// The least piece of sound that a format has.
struct Frame {
    lasts: Duration,
    bytes: usize,
}

/// The error says what the answer is instead.
pub fn recording(answer: &[u8]) -> Result<Recording, String> {
    let (format, (bytes, frames)) = if opus::is_in(answer) {
        (SoundFormat::Opus, opus::read(answer)?)
    } else if let Some(read) = mp3::read(answer) {
        (SoundFormat::Mp3, read)
    } else {
        return Err(match infer::get(answer).map(|it| it.extension()) {
            Some("ogg") => "Ogg with no Opus in it".to_owned(),
            Some("mp3") => "a damaged MP3".to_owned(),
            Some(other) => other.to_uppercase(),
            None => "no known kind of sound".to_owned(),
        });
    };
    let duration = frames.iter().map(|frame| frame.lasts).sum();
    if duration < POINT {
        return Err("too short to be speech".to_owned());
    }
    Ok(Recording { bytes, format, duration, waveform: waveform(&frames, duration) })
}

/// An encoder spends more bytes on speech than on a pause, which is outline enough.
fn waveform(frames: &[Frame], duration: Duration) -> Vec<u8> {
    let points = (duration.div_duration_f32(POINT) as usize).clamp(1, MOST_POINTS);
    let mean = |span: &[Frame]| span.iter().map(|it| it.bytes).sum::<usize>() / span.len();
    let sizes = Vec::from_iter(frames.chunks(frames.len().div_ceil(points)).map(mean));
    let (least, most) = sizes.iter().fold((usize::MAX, 0), |(a, b), &it| (a.min(it), b.max(it)));
    // At a constant bit rate, sizes differ only by padding.
    let height = |size: &usize| match most - least {
        ..=1 => 128,
        range => ((size - least) * 255 / range) as u8,
    };
    sizes.iter().map(height).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const HELLO: &[u8] = include_bytes!("../../../tests/it/stand_ins/hello.opus");

    /// Silence at 24 kHz and 32 kbit/s, in frames of 24 ms.
    fn mp3(frames: usize) -> Vec<u8> {
        [&[0xff, 0xf3, 0x44, 0xc0][..], &[0; 92]].concat().repeat(frames)
    }

    #[test]
    fn opus_is_measured_and_has_an_outline() {
        let Recording { format, duration, waveform, bytes } = recording(HELLO).unwrap();
        assert_eq!(format, SoundFormat::Opus);
        assert!((1000..1500).contains(&duration.as_millis()), "{duration:?}");
        assert!(waveform.contains(&0) && waveform.contains(&255), "{waveform:?}");
        assert_eq!(recording(&bytes).unwrap().bytes, bytes);
    }

    #[test]
    fn a_stream_for_each_sentence_becomes_one() {
        let (one, many) = (recording(HELLO).unwrap(), recording(&HELLO.repeat(40)).unwrap());
        assert_eq!(many.duration, one.duration * 40);
        assert_eq!(many.bytes.windows(8).filter(|it| it == b"OpusHead").count(), 1);
        assert!((200..=MOST_POINTS).contains(&many.waveform.len()));
    }

    #[test]
    fn mp3_is_measured_past_its_tags() {
        let tagged = [b"ID3\x04\0\0\0\0\0\x02ab", &mp3(50)[..]].concat();
        let Recording { format, duration, bytes, .. } = recording(&tagged.repeat(2)).unwrap();
        assert_eq!((format, duration.as_millis(), bytes), (SoundFormat::Mp3, 2400, mp3(100)));
    }

    #[test]
    fn what_is_unfit_is_named() {
        let last_page = HELLO.windows(4).rposition(|it| it == b"OggS").unwrap();
        for (answer, name) in [
            (&b"RIFF\0\0\0\0WAVEfmt "[..], "WAV"),
            (&[b"OggS".as_slice(), &[0; 24], b"\x01vorbis and so on"].concat(), "no Opus"),
            (&HELLO[..last_page], "breaks off"),
            (&HELLO[..HELLO.len() - 9], "damaged"),
            (&mp3(1), "too short"),
            (b"{\"audio\": \"\"}", "no known kind"),
            (b"", "no known kind"),
        ] {
            let complaint = recording(answer).unwrap_err();
            assert!(complaint.contains(name), "{complaint}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn damage_gives_an_error_or_a_fit_recording(
            is_opus: bool,
            changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
        ) {
            let mut answer = if is_opus { HELLO.to_vec() } else { mp3(8) };
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut answer) = byte);
            if let Ok(Recording { duration, waveform, .. }) = recording(&answer) {
                prop_assert!(duration >= POINT && (1..=MOST_POINTS).contains(&waveform.len()));
            }
        }
    }
}
