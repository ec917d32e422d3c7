//! The C that we write, compiled and run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gloaming::inference::RuleSystem;
use ndarray::{Array2, ArrayView2};

use crate::in_root;

const STRICT: &str =
    "-std=c99 -Wall -Wextra -Werror -pedantic -Wshadow -Wdouble-promotion -Wmissing-prototypes";
const CORTEX_M4: &str = "-Os -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -ffunction-sections \
    -fdata-sections -Wl,--gc-sections --specs=nano.specs -nostartfiles -Wl,-e,main -DGLOAMING_MAIN -fstack-usage";

/// Answers the rows of one file into another, and prints its best time for them in seconds.
const DRIVER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
void model_evaluate(const float *inputs, float *outputs);
int model_self_test(void);
int main(int count, char **arguments) {
    if (count != 5 || model_self_test() != 0) return fputs("the self-test fails", stderr), 1;
    const size_t rows = atoi(arguments[1]), inputs = atoi(arguments[2]), outputs = atoi(arguments[3]);
    float *x = malloc(rows * inputs * sizeof *x), *y = malloc(rows * outputs * sizeof *y);
    if (fread(x, sizeof *x, rows * inputs, fopen("rows", "rb")) != rows * inputs) return 1;
    double best = 1e9;
    for (int run = 0; run < atoi(arguments[4]); run++) {
        const clock_t start = clock();
        for (size_t row = 0; row < rows; row++) model_evaluate(x + row * inputs, y + row * outputs);
        const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        best = seconds < best ? seconds : best;
    }
    fwrite(y, sizeof *y, rows * outputs, fopen("answers", "wb"));
    return printf("%g", best) < 0;
}
"#;

/// A system in C, in a folder of its own.
pub struct Compiled {
    folder: PathBuf,
    outputs: usize,
}

/// What a program takes on a microcontroller, in bytes.
pub struct Footprint {
    /// Code and tables, with the self-test and what it needs of libm.
    pub flash: usize,
    /// Static data, and the stack as if all of the file's functions were running at once.
    pub ram: usize,
}

impl Compiled {
    /// Compiles it under every warning, in a folder with this name.
    pub fn new(system: &RuleSystem, name: &str) -> Result<Self> {
        let compiled =
            Self { folder: in_root("target/compiled").join(name), outputs: system.outputs().len() };
        fs::create_dir_all(&compiled.folder)?;
        fs::write(compiled.folder.join("model.c"), system.to_c("model")?)?;
        fs::write(compiled.folder.join("driver.c"), DRIVER)?;
        compiled.run(&format!("cc {STRICT} -O2 model.c driver.c -lm -o model"))?;
        Ok(compiled)
    }

    /// The answers for some rows, and the best time of so many runs through them.
    pub fn answers(&self, x: ArrayView2<f64>, runs: usize) -> Result<(Array2<f64>, f64)> {
        let bytes: Vec<_> = x.iter().flat_map(|&value| (value as f32).to_ne_bytes()).collect();
        fs::write(self.folder.join("rows"), bytes)?;
        let seconds =
            self.run(&format!("env ./model {} {} {} {runs}", x.nrows(), x.ncols(), self.outputs))?;
        let bytes = fs::read(self.folder.join("answers"))?;
        let values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes).into());
        Ok((Array2::from_shape_vec((x.nrows(), self.outputs), values.collect())?, seconds.parse()?))
    }

    /// Its size on a Cortex-M4, unless `arm-none-eabi-gcc` is not installed.
    pub fn footprint(&self) -> Result<Option<Footprint>> {
        if Command::new("arm-none-eabi-gcc").output().is_err() {
            return Ok(None);
        }
        self.run(&format!("arm-none-eabi-gcc {STRICT} {CORTEX_M4} model.c -lm -o firmware"))?;
        let sizes = self.run("arm-none-eabi-size firmware")?;
        let sizes: Vec<usize> =
            sizes.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let [text, data, bss, ..] = sizes[..] else {
            anyhow::bail!("arm-none-eabi-size gives no sizes")
        };
        let frames = fs::read_to_string(self.folder.join("firmware-model.su"))?;
        let stack: usize =
            frames.lines().filter_map(|line| line.split('\t').nth(1)?.parse::<usize>().ok()).sum();
        Ok(Some(Footprint { flash: text + data, ram: data + bss + stack }))
    }

    fn run(&self, command: &str) -> Result<String> {
        let mut words = command.split_whitespace();
        let program = words.next().unwrap_or_default();
        let output = Command::new(program).args(words).current_dir(&self.folder).output();
        let output = output.with_context(|| format!("cannot run {program}"))?;
        ensure!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
