//! A job that maps one buffer to another.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Brev,
    Ctz,
    Permute,
    Rows {
        width: usize,
    },
    Chunks {
        len: usize,
    },
    Strided {
        len: usize,
        stride: usize,
    },
    /// Chunks of `source_len` rows become chunks of `len`, in another buffer.
    Padded {
        len: usize,
        source_len: usize,
        width: usize,
    },
}

/// One call.
#[derive(Clone, Copy)]
pub struct Map {
    pub method: Method,
    /// Whether it is the method's `_into` form.
    pub into: bool,
    pub element_bytes: usize,
    pub len: usize,
}

impl Map {
    /// The longest call on at most `bytes` bytes.
    pub fn within(bytes: usize, method: Method, into: bool, element_bytes: usize) -> Self {
        let (most, power_below) =
            (bytes / element_bytes, |most: usize| most.checked_ilog2().map_or(0, |bits| 1 << bits));
        let len = match method {
            Method::Brev | Method::Ctz => most,
            Method::Permute => power_below(most),
            Method::Rows { width } => power_below(most / width) * width,
            Method::Chunks { len } => most / len * len,
            Method::Padded { len, width, .. } => most / (len * width) * (len * width),
            Method::Strided { len, stride } => {
                most.checked_sub(len).map_or(0, |rest| rest / stride * stride + len)
            }
        };
        Self { method, into, element_bytes, len }
    }

    /// The shortest call on at least `bytes` bytes.
    pub fn covering(bytes: usize, method: Method, into: bool, element_bytes: usize) -> Self {
        let least = bytes.div_ceil(element_bytes);
        let len = match method {
            Method::Brev | Method::Ctz => least,
            Method::Permute => least.next_power_of_two(),
            Method::Rows { width } => least.div_ceil(width).next_power_of_two() * width,
            Method::Chunks { len: stride } | Method::Strided { stride, .. } => least.next_multiple_of(stride),
            Method::Padded { len, width, .. } => least.next_multiple_of(len * width),
        };
        Self { method, into, element_bytes, len }
    }

    pub fn bytes(self) -> usize {
        self.len * self.element_bytes
    }

    /// The mean of the bytes that it reads and those that it writes.
    pub fn moved_bytes(self) -> usize {
        match self.method {
            Method::Strided { len, stride } => self.len.div_ceil(stride) * len * self.element_bytes,
            Method::Padded { len, source_len, .. } => self.bytes() / len * (len + source_len) / 2,
            _ => self.bytes(),
        }
    }

    /// `bitrev` lacks some of the launcher's forms.
    pub fn runs_on_cpu(self) -> bool {
        !matches!(
            (self.method, self.into),
            (Method::Strided { .. } | Method::Padded { .. }, _)
                | (Method::Rows { .. } | Method::Chunks { .. }, true)
        )
    }

    /// The name of the form that works in place.
    pub fn job(self) -> &'static str {
        match self.method {
            Method::Brev => "brev_each",
            Method::Ctz => "ctz_each",
            Method::Permute => "permute",
            Method::Rows { .. } => "permute_rows",
            Method::Chunks { .. } => "permute_chunks",
            Method::Strided { .. } => "permute_strided",
            Method::Padded { .. } => "permute_batch",
        }
    }

    pub fn function(self) -> String {
        let has_two_forms = !matches!(self.method, Method::Padded { .. });
        format!("{}{}", self.job(), if self.into && has_two_forms { "_into" } else { "" })
    }
}

/// The function and its parameters.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = match self.method {
            Method::Rows { width: size } | Method::Chunks { len: size } => format!(" of {size}"),
            Method::Strided { len, stride } => format!(" of {len} in {stride}"),
            Method::Padded { len, source_len, width: 1 } => format!(" {source_len} to 2^{}", len.ilog2()),
            Method::Padded { len, source_len, width } => {
                format!(" {source_len} to 2^{} x {width}", len.ilog2())
            }
            _ => String::new(),
        };
        f.pad(&(self.function() + &parameters))
    }
}
