//! The colours of charts, on the page and in exports.

use super::Ink;
use serde::{Deserialize, Serialize};

pub type Rgb = [u8; 3];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Theme {
    pub is_dark: bool,
    /// The user's own colours, by brand number.
    pub brands: Vec<Option<u32>>,
}

/// Neighbours differ in lightness as well as hue, so that they survive colour blindness and grey print.
const BRANDS: [u32; 12] = [
    0xdd7a14, 0x1b5299, 0x2ba596, 0x5e1b52, 0x6db3e3, 0x8c6d0f, 0xd1577d, 0x2f4a17, 0x8a7bd8, 0x9e2f22, 0x94b84f,
    0x4d5560,
];

impl Theme {
    pub fn paper(&self) -> Rgb {
        self.pick(0xffffff, 0x1b2129)
    }

    pub fn text(&self) -> Rgb {
        self.pick(0x1c2530, 0xe8ecf1)
    }

    pub fn soft_text(&self) -> Rgb {
        self.pick(0x566170, 0xa7b1be)
    }

    pub fn grid(&self) -> Rgb {
        self.pick(0xe6e9ee, 0x303945)
    }

    pub fn colour(&self, ink: Ink) -> Rgb {
        match ink {
            Ink::Brand(brand) => {
                let standard =
                    || blend(rgb(BRANDS[brand % BRANDS.len()]), [255; 3], if self.is_dark { 0.32 } else { 0.0 });
                self.brands.get(brand).copied().flatten().map_or_else(standard, rgb)
            }
            Ink::Tint(brand, depth) => {
                blend(self.colour(Ink::Brand(brand)), self.paper(), 0.05 + 0.32 * f64::from(depth))
            }
            Ink::Strong => self.pick(0x2b3a4d, 0xcfd8e3),
            Ink::Muted => self.pick(0xb3bcc8, 0x6a7685),
        }
    }

    /// As `#rrggbb`.
    pub fn css(&self, ink: Ink) -> String {
        let [red, green, blue] = self.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    fn pick(&self, light: u32, dark: u32) -> Rgb {
        rgb(if self.is_dark { dark } else { light })
    }
}

fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

fn blend(from: Rgb, to: Rgb, amount: f64) -> Rgb {
    std::array::from_fn(|channel| {
        (f64::from(from[channel]) * (1.0 - amount) + f64::from(to[channel]) * amount).round() as u8
    })
}
