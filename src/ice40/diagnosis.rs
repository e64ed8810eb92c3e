//! What a programmer's output means. Each function takes all of it so far, in lower case.

use crate::toolchain::System;

/// `iceprog` reads this when nothing drives the flash chip's data line, and then polls for ever.
const NO_FLASH: &str = "flash id: 0xff 0xff 0xff";

/// `openFPGALoader` says this, and exits with 0.
const PROTECTED: &str = "block protection is set";

const NOT_OPENED: &str = "The board could not be opened. Try another cable.";
const PORT_HELD: &str =
    "Another program holds the board's port. Close any serial terminal, and try again.";

/// Words in the output, and what usually lies behind them on each system.
type Failure = (&'static [&'static str], fn(System) -> String);

/// The first that fits is taken.
const USUAL_FAILURES: &[Failure] = &[
    (&["can't find ice ftdi", "unable to open ftdi device"], |system| {
        let driver = match system {
            System::Windows => "In Zadig (zadig.akeo.ie), list all devices, and give the board's Interface 0 the libusbK\n\
                                driver. Leave Interface 1 alone, since it is the serial port.".into(),
            _ => usb_permission(system, "0403", "601[04]"),
        };
        format!(
            "The board was not found. Try another cable, since many carry only power.\n{driver}"
        )
    }),
    (&["cannot open dfu device"], |system| match system {
        System::Windows => format!(
            "{NOT_OPENED}\nIn Zadig (zadig.akeo.ie), give the board's DFU interface the WinUSB driver."
        ),
        _ => format!("{NOT_OPENED}\n{}", usb_permission(system, "VENDOR", "PRODUCT")),
    }),
    (&["icelink open fail"], |system| {
        format!("{NOT_OPENED}\n{}", usb_permission(system, "VENDOR", "PRODUCT"))
    }),
    (&[NO_FLASH], |_| {
        "Unplug everything from the headers, since a wire on one of the flash chip's pins silences it. If the board\n\
         has jumpers for flash or SRAM, set them as its programmer expects. Check that --board names your board.".into()
    }),
    (&["no dfu capable usb device", "no dfu compatible device"], |_| {
        "No board is in its DFU bootloader. Start that as the board's maker says, often by holding a button while you\n\
         plug it in, and see that `dfu-util --list` shows it.".into()
    }),
    (&["no active bootloaders", "no port was specified"], |_| {
        "No bootloader answered. Press the board's reset button, so that its LED pulses, and try again. If it\n\
         pulses already, try another cable. Never run `tinyprog --update-bootloader`, which has bricked boards.".into()
    }),
    (&["'nonetype' object"], |_| {
        "tinyprog cannot read the board's metadata, which tells it where the bitstream goes. Unplug the headers, reset\n\
         the board and try another cable or port; `tinyprog --meta` shows what it reads. If that is empty on a\n\
         TinyFPGA BX, tinyprog 1.0.21 cannot program it, even when given an address. The version in the\n\
         TinyFPGA-Bootloader repository can, with --programmer \"tinyprog -a 0x28000 -p\".".into()
    }),
    (&[PROTECTED], |_| {
        "The flash is write-protected, so nothing was written and the old design has started again. If no\n\
         bootloader lives there, give the same command with --unprotect-flash, through --programmer.".into()
    }),
    (&["libusb_error_pipe"], |_| {
        "The board refused the download. A pico-ice does so with firmware 1.5.1: update its RP2040's firmware to\n\
         1.6.1 or later. On another board, check that --board names it, and start its bootloader again.".into()
    }),
    (&["icelink"], |_| {
        "A transfer to the board failed, so a part of its flash may be blank. Try again, with a shorter cable and\n\
         a port on the computer itself.".into()
    }),
    (&["write error (", "read error.", "libusb_error_timeout"], |_| {
        "USB timed out or broke off. Try a shorter cable, and a port on the computer itself in place of a hub.\n\
         In a virtual machine, program the board from the host.".into()
    }),
    (&["found difference", "failure!", "verification failed"], |_| {
        "The flash memory did not read back as written. Unplug everything from the headers, and try a shorter cable.".into()
    }),
    (&["permission denied", "access denied", "access is denied"], |system| match system {
        System::Linux { .. } => "You may not open the board's port. \
                                 Run `sudo usermod -aG dialout $USER` and log in again."
            .into(),
        _ => PORT_HELD.into(),
    }),
    (&["resource busy", "multiple access", "write timeout"], |system| match system {
        System::Linux { .. } => "Another program holds the board's port, most often \
                                 ModemManager: `sudo systemctl stop ModemManager`."
            .into(),
        _ => PORT_HELD.into(),
    }),
];

/// The programmer would go on for ever.
pub(super) fn is_hopeless(said: &str) -> bool {
    said.contains(NO_FLASH)
}

/// What the programmer last saw of CDONE, if it looks. `iceprog` and `openFPGALoader` exit with 0
/// either way, and it is rightly low while they work.
pub(super) fn has_started(said: &str) -> Option<bool> {
    // A pico-ice reports an error of its firmware if CDONE stays low after the download.
    if after_dfu_download(said).is_some_and(|rest| rest.contains("dfuerror")) {
        return Some(false);
    }
    let (_, last) = said.rsplit_once("cdone")?;
    let level = last.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
    match level {
        "high" | "done" => Some(true),
        "low" | "fail" => Some(false),
        _ => None,
    }
}

/// The programmer has reported a failure that its exit code may not show.
pub(super) fn admits_failure(said: &str) -> bool {
    let signs = ["failure!", "verification failed", "parse file fail", PROTECTED];
    // `icesprog` goes on after a lost sector, and never reads back.
    let is_lost_transfer = |line: &str| line.contains("icelink") && line.contains("fail");
    signs.iter().any(|sign| said.contains(sign)) || said.lines().any(is_lost_transfer)
}

/// Whether `dfu-util` wrote everything, and failed only because the board then left the bus to
/// start. It exits with 251 if that happens at its reset, and with 74 if at its last question.
pub(super) fn has_left_to_start(said: &str) -> bool {
    after_dfu_download(said).is_some_and(|rest| {
        let is_gone = |line: &&str| line.contains("unable to read dfu status after completion");
        let is_error = |line: &str| line.replace("no error condition", "").contains("error");
        (rest.contains("resetting usb") || rest.lines().any(|line| is_gone(&line)))
            && !rest.lines().filter(|line| !is_gone(line)).any(is_error)
    })
}

/// An error before the download is an old one, which `dfu-util` has cleared.
fn after_dfu_download(said: &str) -> Option<&str> {
    Some(said.rsplit_once("download done.")?.1)
}

pub(super) fn advice(said: &str, system: System) -> String {
    let fits = |(signs, _): &&Failure| signs.iter().any(|sign| said.contains(sign));
    let advice = match USUAL_FAILURES.iter().find(fits) {
        Some((_, advice)) => advice(system),
        None => "Its own words are above; `oxogen doctor` checks the tools.".to_owned(),
    };
    match system {
        System::Linux { is_wsl: true, .. } => {
            advice
                + "\nWSL sees a USB device only once Windows has lent it, with `usbipd bind` and `usbipd attach --wsl`."
        }
        _ => advice,
    }
}

/// What to try when a USB device with these numbers is plugged in, has its driver, and will not open.
fn usb_permission(system: System, vendor: &str, product: &str) -> String {
    match system {
        System::Linux { .. } => format!(
            "If `lsusb` shows the board, you lack permission. Put this line, with the two numbers that it shows,\n\
             in /etc/udev/rules.d/53-ice40.rules, and plug the board in again.\n    \
             ATTRS{{idVendor}}==\"{vendor}\", ATTRS{{idProduct}}==\"{product}\", TAG+=\"uaccess\""
        ),
        _ => "Close any other program that uses the board, such as a serial terminal.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_on_drivers_and_ports_is_for_the_users_own_system() {
        let linux = |is_wsl| System::Linux { has_apt: true, is_wsl };
        let (not_found, refused) = ("can't find ice ftdi usb device", "access denied");
        let words = ["udev", "usbipd", "dialout", "Zadig", "serial terminal"];
        for (said, system, expected) in [
            (not_found, linux(false), "udev"),
            (not_found, linux(true), "udev usbipd"),
            (not_found, System::Windows, "Zadig"),
            (not_found, System::MacOs, "serial terminal"),
            ("cannot open dfu device", System::Windows, "Zadig"),
            (refused, linux(false), "dialout"),
            (refused, System::Windows, "serial terminal"),
        ] {
            let advice = advice(said, system);
            let found: Vec<_> = words.into_iter().filter(|word| advice.contains(word)).collect();
            assert_eq!(found.join(" "), expected, "{said} on {system:?}");
        }
    }
}
