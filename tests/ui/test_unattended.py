from operator_app.operations import unattended
from operator_app.ui.unattended import UnattendedSwitch
from tests.support.nodes import RealNode
from tests.support.systemd import systemd  # noqa: F401


def test_the_switch_shows_what_the_system_did(systemd, window, tmp_path):  # noqa: F811
    with RealNode(tmp_path / "shop") as shop:
        user = window(shop.node)
        switch = user.shell.findChild(UnattendedSwitch)

        (systemd / "absent").touch()
        user.menu("Run without anyone logged in")
        user.screenshot("unattended")
        user.click("Switch on")
        user.sees("Failed to connect to bus")
        user.click("Close")
        assert not switch.isChecked()

        (systemd / "absent").unlink()
        user.menu("Run without anyone logged in")
        user.click("Switch on")
        user.until(switch.isChecked)
        user.sees("Started outside this window")

        user.menu("Run without anyone logged in")
        user.until(lambda: not switch.isChecked())
        assert not unattended.is_on(shop.node)
        user.settle()
