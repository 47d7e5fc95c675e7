//! A GGUF file, with errors that say what is missing from it.

use std::{fs::File, io::BufReader, ops::Range, os::unix::fs::FileExt, path::Path};

use anyhow::{Context, Result, ensure};
use candle_core::{
    Device,
    quantized::gguf_file::{Content, Value},
};

use super::math::linear::Matrix;

pub struct Gguf {
    file: File,
    pub content: Content,
}

impl Gguf {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let content = Content::read(&mut BufReader::new(&file))
            .context("it is no GGUF file, or has a kind of weight that is not supported")?;
        let room = file.metadata()?.len().saturating_sub(content.tensor_data_offset);
        for info in content.tensor_infos.values() {
            let numbers =
                info.shape.dims().iter().fold(1, |all: u64, &it| all.saturating_mul(it as u64));
            let blocks = numbers / info.ggml_dtype.block_size() as u64;
            let bytes = blocks.saturating_mul(info.ggml_dtype.type_size() as u64);
            ensure!(info.offset.saturating_add(bytes) <= room, "the file is cut short");
        }
        Ok(Self { file, content })
    }

    pub fn value(&self, key: &str) -> Result<&Value> {
        self.content.metadata.get(key).with_context(|| format!("the file lacks {key}"))
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        Ok(self.value(key)?.to_string()?)
    }

    pub fn number(&self, key: &str) -> Result<usize> {
        Ok(self.value(key)?.to_u64()? as usize)
    }

    /// Its rows and columns. A vector is one row.
    pub fn shape(&self, name: &str) -> Option<(usize, usize)> {
        match *self.content.tensor_infos.get(name)?.shape.dims() {
            [columns] => Some((1, columns)),
            [rows, columns] => Some((rows, columns)),
            _ => None,
        }
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix> {
        ensure!(
            self.shape(name) == Some((rows, columns)),
            "{name} is missing, or of another shape"
        );
        self.rows(name, 0..rows)
    }

    pub fn rows(&self, name: &str, rows: Range<usize>) -> Result<Matrix> {
        let (all, columns) = self.shape(name).with_context(|| format!("the file lacks {name}"))?;
        let info = &self.content.tensor_infos[name];
        let dtype = info.ggml_dtype;
        ensure!(
            rows.end <= all && columns.is_multiple_of(dtype.block_size()),
            "{name} is of another shape"
        );
        let row_bytes = columns / dtype.block_size() * dtype.type_size();
        let mut bytes = vec![0; rows.len() * row_bytes];
        let offset =
            self.content.tensor_data_offset + info.offset + (rows.start * row_bytes) as u64;
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(Matrix { dtype, rows: rows.len(), columns, bytes })
    }
}

pub fn floats(matrix: Matrix) -> Result<Vec<f32>> {
    Ok(matrix.into_tensor()?.dequantize(&Device::Cpu)?.flatten_all()?.to_vec1()?)
}
