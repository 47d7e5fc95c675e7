//! A model's folder as the hub has it: its JSON files, and its safetensors, read a piece at a time.

use std::{
    collections::HashMap,
    fs::{self, File},
    ops::Range,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Shape, Tensor};
use candle_nn::{Init, VarBuilder, var_builder::SimpleBackend};
use safetensors::tensor::{Metadata, TensorInfo};
use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;

/// The format's own limit.
const LONGEST_HEADER: u64 = 100_000_000;

pub fn read_text(folder: &Path, name: &str) -> Result<String> {
    let text =
        fs::read_to_string(folder.join(name)).with_context(|| format!("{name} is unreadable"))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    serde_json::from_str(&read_text(folder, name)?)
        .with_context(|| format!("{name} is not as expected"))
}

/// For a file that a model need not have.
pub fn read_json_or_default<T: DeserializeOwned + Default>(folder: &Path, name: &str) -> Result<T> {
    if folder.join(name).exists() { read_json(folder, name) } else { Ok(T::default()) }
}

pub fn read_tokenizer(folder: &Path) -> Result<Tokenizer> {
    let json = read_text(folder, "tokenizer.json")?;
    json.parse().map_err(|cause| anyhow!("tokenizer.json is not as expected: {cause}"))
}

pub fn is_weights(name: &str) -> bool {
    name.starts_with("model") && name.ends_with(".safetensors") && !name.contains('/')
}

pub fn files_of_weights(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().and_then(|it| it.to_str()).is_some_and(is_weights));
    ensure!(!paths.is_empty(), "{} holds no model.safetensors", folder.display());
    paths.sort();
    Ok(paths)
}

/// Mapping the files would be `unsafe`, and reading them whole would take the memory twice.
pub struct Weights(HashMap<String, Place>);

struct Place {
    file: Arc<File>,
    data_start: u64,
    info: TensorInfo,
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut places = HashMap::new();
        for path in files_of_weights(folder)? {
            let file = Arc::new(File::open(&path)?);
            let (data_start, header) =
                header(&file).with_context(|| format!("{} is damaged", path.display()))?;
            for (name, info) in header.tensors() {
                places.insert(name, Place { file: file.clone(), data_start, info: info.clone() });
            }
        }
        Ok(Self(places))
    }

    pub fn into_builder(self) -> VarBuilder<'static> {
        VarBuilder::from_backend(Box::new(self), DType::F32, Device::Cpu)
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.0.get(name).map(|place| &*place.info.shape)
    }

    /// A stretch along the first dimension, as floats.
    pub fn rows(&self, name: &str, rows: Range<usize>) -> Result<Tensor> {
        let place = self.0.get(name).with_context(|| format!("the weights lack {name}"))?;
        let (dtype, mut shape) = (DType::try_from(place.info.dtype)?, place.info.shape.clone());
        let row_bytes = shape.iter().skip(1).product::<usize>() * dtype.size_in_bytes();
        *shape.first_mut().with_context(|| format!("{name} has no rows"))? = rows.len();
        let mut bytes = vec![0; rows.len() * row_bytes];
        let offset = place.info.data_offsets.0 + rows.start * row_bytes;
        place.file.read_exact_at(&mut bytes, place.data_start + offset as u64)?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &shape, &Device::Cpu)?.to_dtype(DType::F32)?)
    }

    pub fn whole(&self, name: &str) -> Result<Tensor> {
        self.rows(name, 0..self.shape(name).and_then(<[_]>::first).copied().unwrap_or(0))
    }
}

fn header(file: &File) -> Result<(u64, Metadata)> {
    let mut length = [0; 8];
    file.read_exact_at(&mut length, 0)?;
    let length = u64::from_le_bytes(length);
    ensure!(length <= LONGEST_HEADER, "it is not in the safetensors format");
    let mut json = vec![0; length as usize];
    file.read_exact_at(&mut json, 8)?;
    let (data_start, header) = (8 + length, serde_json::from_slice::<Metadata>(&json)?);
    ensure!(file.metadata()?.len() >= data_start + header.data_len() as u64, "it is cut short");
    Ok((data_start, header))
}

impl SimpleBackend for Weights {
    fn get(
        &self,
        shape: Shape,
        name: &str,
        _: Init,
        dtype: DType,
        device: &Device,
    ) -> candle_core::Result<Tensor> {
        let tensor = self.get_unchecked(name, dtype, device)?;
        if *tensor.shape() != shape {
            candle_core::bail!("{name} has another shape than config.json says");
        }
        Ok(tensor)
    }

    fn get_unchecked(&self, name: &str, _: DType, _: &Device) -> candle_core::Result<Tensor> {
        self.whole(name).map_err(|cause| candle_core::Error::Msg(format!("{cause:#}")))
    }

    fn contains_tensor(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}
