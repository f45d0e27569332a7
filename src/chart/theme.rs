//! The colours of charts.

use crate::report::Ink;
use plotters::style::RGBColor;

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub is_dark: bool,
}

/// Neighbours differ in lightness as well as hue, so that they survive colour blindness and grey print.
const BRANDS: [u32; 12] = [
    0x1b5299, 0xdd7a14, 0x0f8a7b, 0x7a2368, 0x5aa7dc, 0x8c6d0f, 0xd1577d, 0x3f5c22, 0x8a7bd8, 0x9e2f22, 0x7fa63a,
    0x4d5560,
];

impl Theme {
    pub fn paper(&self) -> RGBColor {
        self.pick(0xffffff, 0x1b2129)
    }

    pub fn text(&self) -> RGBColor {
        self.pick(0x1c2530, 0xe8ecf1)
    }

    pub fn soft_text(&self) -> RGBColor {
        self.pick(0x566170, 0xa7b1be)
    }

    pub fn grid(&self) -> RGBColor {
        self.pick(0xe6e9ee, 0x303945)
    }

    pub fn colour(&self, ink: Ink) -> RGBColor {
        match ink {
            Ink::Brand(brand) => {
                blend(rgb(BRANDS[brand % BRANDS.len()]), rgb(0xffffff), if self.is_dark { 0.32 } else { 0.0 })
            }
            Ink::Tint(brand, depth) => {
                blend(self.colour(Ink::Brand(brand)), self.paper(), 0.05 + 0.32 * f64::from(depth))
            }
            Ink::Strong => self.pick(0x2b3a4d, 0xcfd8e3),
            Ink::Muted => self.pick(0xa3adba, 0x6f7b8a),
            Ink::Loss => self.pick(0xb3362f, 0xf08a82),
        }
    }

    pub fn css(&self, ink: Ink) -> String {
        let RGBColor(red, green, blue) = self.colour(ink);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    fn pick(&self, light: u32, dark: u32) -> RGBColor {
        rgb(if self.is_dark { dark } else { light })
    }
}

fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

fn blend(from: RGBColor, to: RGBColor, amount: f64) -> RGBColor {
    let mix = |from: u8, to: u8| (f64::from(from) + amount * (f64::from(to) - f64::from(from))).round() as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}
