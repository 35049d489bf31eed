"""What the tests of rule files share."""

import json
from pathlib import Path
from typing import Any

import support

ABS = "float-abs-bits"
NEGATE = "float-negate-bits"
NO_SUCH_DEVICE = "vendor=0x1234"


def explain(*flags: object, driver: str = NO_SUCH_DEVICE, env: dict[str, str] | None = None) -> Any:
    result = support.run(
        support.SHADERMEND, "explain", "--json", "--as-driver", driver, *flags, env=env
    )
    return json.loads(result.stdout) | {"stderr": result.stderr}


class TestCase(support.TestCase):
    def rules(self, *rules: object, name: str = "rules.json") -> Path:
        return self.write(name, json.dumps({"format": 1, "rules": rules}, indent=2))
