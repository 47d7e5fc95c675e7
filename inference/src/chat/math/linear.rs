//! A matrix of quantised weights, and its product with a batch of rows.

use anyhow::Result;
use candle_core::{
    Device, Module, Tensor,
    quantized::{GgmlDType, QMatMul, ggml_file::qtensor_from_ggml},
};

#[cfg(target_arch = "x86_64")]
use super::tiles::Tiles;

/// As a GGUF file has it.
pub struct Matrix {
    pub dtype: GgmlDType,
    pub rows: usize,
    pub columns: usize,
    pub bytes: Vec<u8>,
}

impl Matrix {
    pub fn into_tensor(self) -> Result<candle_core::quantized::QTensor> {
        Ok(qtensor_from_ggml(self.dtype, &self.bytes, vec![self.rows, self.columns], &Device::Cpu)?)
    }
}

pub enum Linear {
    #[cfg(target_arch = "x86_64")]
    Tiled(Tiles),
    /// For every other processor and kind of weight.
    Candle { weights: QMatMul, columns: usize },
}

impl Linear {
    pub fn new(matrix: Matrix) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(tiles) = Tiles::new(&matrix) {
            return Ok(Self::Tiled(tiles));
        }
        Ok(Self::Candle {
            columns: matrix.columns,
            weights: QMatMul::from_qtensor(matrix.into_tensor()?)?,
        })
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Tiled(tiles) => Ok(tiles.apply(rows)),
            Self::Candle { weights, columns } => {
                let rows =
                    Tensor::from_slice(rows, (rows.len() / columns, *columns), &Device::Cpu)?;
                Ok(weights.forward(&rows)?.flatten_all()?.to_vec1()?)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::QTensor;

    use super::*;
    use crate::chat::math::tests::{assert_close, noise};

    #[test]
    fn every_kind_of_weight_multiplies_as_its_floats_do() {
        let (rows, columns) = (136, 512);
        let floats =
            Tensor::from_vec(noise(1, rows * columns), (rows, columns), &Device::Cpu).unwrap();
        for dtype in [GgmlDType::Q4K, GgmlDType::Q6K, GgmlDType::Q8_0, GgmlDType::F16] {
            let quantised = QTensor::quantize(&floats, dtype).unwrap();
            let exact = quantised.dequantize(&Device::Cpu).unwrap().t().unwrap();
            let bytes = quantised.data().unwrap().into_owned();
            let linear = Linear::new(Matrix { dtype, rows, columns, bytes }).unwrap();
            for batch in (1..=9).chain([21]) {
                // Inputs that are all alike come nearest to overflowing a sum.
                for input in [
                    noise(2, batch * columns),
                    vec![-3.0; batch * columns],
                    vec![0.0; batch * columns],
                ] {
                    let tensor =
                        Tensor::from_slice(&input, (batch, columns), &Device::Cpu).unwrap();
                    let expected = tensor.matmul(&exact).unwrap().flatten_all().unwrap();
                    assert_close(
                        &linear.apply(&input).unwrap(),
                        &expected.to_vec1().unwrap(),
                        0.01,
                    );
                }
            }
        }
    }
}
