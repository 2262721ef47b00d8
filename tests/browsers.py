"""The machine's own browsers. A test skips where one is missing, except in CI, where it fails."""

import os
import shutil

import pytest


def program(setting, *names):
    found = next(filter(None, map(shutil.which, [os.environ.get(setting, ""), *names])), None)
    if found is None:
        reason = f"{names[0]} is not on PATH; install it, or set {setting} to its path"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def launch_chromium(playwright):
    """Prefer the headless shell. The whole browser spends two seconds on each window's own UI."""
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    executable = program("CHROMIUM", *names)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    # With no screen, a graphics card is imitated, which is much slower than drawing directly.
    return playwright.chromium.launch(executable_path=executable, args=[*quiet, "--disable-gpu"])


def launch_firefox():
    """Playwright drives only its own build of Firefox, so Selenium drives this one."""
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program("FIREFOX", "firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(program("GECKODRIVER", "geckodriver"))
    firefox = webdriver.Firefox(options, service)
    firefox.set_window_size(1400, 1000)
    firefox.set_script_timeout(120)
    return firefox
