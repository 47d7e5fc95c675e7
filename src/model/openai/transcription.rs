//! The `/audio/transcriptions` route.

use async_openai::types::audio::{AudioInput, CreateTranscriptionRequest};
use async_trait::async_trait;

use super::{OpenAi, failure, wire};
use crate::{
    chat::{Completion, ModelFailure, ModelResult},
    model::{clean, traits::Transcriber},
};

#[async_trait]
impl Transcriber for OpenAi {
    async fn transcribe(&self, sound: Vec<u8>) -> ModelResult {
        let (audio, name) = (self.client.audio(), self.settings.transcription.as_deref());
        let name = name.unwrap_or_default();
        let file = AudioInput::from_vec_u8(format!("voice.{}", extension(&sound)), sound);
        let request = CreateTranscriptionRequest { file, model: name.into(), ..Default::default() };
        let call =
            failure::within(self.settings.timeout, audio.transcription().create_byot(request))
                .await;
        let body = self.explained(name, call).await?;
        let words = body["text"].as_str().and_then(|text| clean::answer(text).spoken);
        let words = words.ok_or_else(|| ModelFailure::Refused("it heard no words".into()))?;
        Ok(Completion { bill: wire::tokens(&body), ..Completion::of(words) })
    }
}

/// OpenAI goes by the file's name, and knows a voice note only as `.ogg`.
fn extension(sound: &[u8]) -> &'static str {
    match infer::get(sound).map(|format| format.extension()) {
        Some("opus") => "ogg",
        Some(extension) => extension,
        // The one common format that need not begin with a signature.
        None => "mp3",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_is_named_for_its_format() {
        let opus = [b"OggS".as_slice(), &[0; 24], b"OpusHead"].concat();
        assert_eq!([&opus[..], b"fLaC", b"\xff\xf3"].map(extension), ["ogg", "flac", "mp3"]);
    }
}
