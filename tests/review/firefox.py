"""A stock Firefox with no network. Playwright cannot drive one, so Mozilla's own client does."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from marionette_driver.marionette import Marionette

_SWITCHED_OFF = [
    "app.normandy.enabled",
    "app.update.auto",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.blockedURIs.enabled",
    "browser.safebrowsing.downloads.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "browser.search.update",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "datareporting.usage.uploadEnabled",
    "dom.push.connection.enabled",
    "extensions.getAddons.cache.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "toolkit.telemetry.enabled",
    "toolkit.telemetry.unified",
    "browser.download.alwaysOpenPanel",  # it would take the focus from the page
    # Each of these would start a process that no page needs.
    "browser.newtab.preload",
    "dom.ipc.processPrelaunch.enabled",
    "extensions.webextensions.remote",
    "fission.autostart",
    "network.process.enabled",
]
_PREFERENCES = dict.fromkeys(_SWITCHED_OFF, False) | {
    # Whatever the list above misses finds no host.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "marionette.port": 0,  # any free one, on 127.0.0.1
    "browser.download.folderList": 2,  # that of browser.download.dir
}
_ENVIRONMENT = {"MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
_PATIENCE = 120  # seconds


def find_firefox():
    return (
        os.environ.get("BERTSORT_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    )


def wait_for(path):
    """Firefox makes an empty file first, and fills it later."""
    deadline = time.monotonic() + _PATIENCE
    while not (path.exists() and path.stat().st_size):
        assert time.monotonic() < deadline, f"Firefox did not write {path}"
        time.sleep(0.1)
    return path


@contextmanager
def firefox(profile, downloads):
    profile.mkdir()
    preferences = _PREFERENCES | {"browser.download.dir": str(downloads)}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(to)});\n' for name, to in preferences.items())
    )
    command = [find_firefox(), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | _ENVIRONMENT | {"HOME": str(profile)}) as run:
        try:
            port = int(wait_for(profile / "MarionetteActivePort").read_text())
            driver = Marionette("127.0.0.1", port=port)
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            run.terminate()
