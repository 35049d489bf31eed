"""What the tests of rule files share."""

import json

import support

ABS = "float-abs-bits"
NEGATE = "float-negate-bits"
NO_SUCH_DEVICE = "vendor=0x1234"


def explain(*flags, driver=NO_SUCH_DEVICE, env=None):
    result = support.run(
        support.SHADERMEND, "explain", "--json", "--as-driver", driver, *flags, env=env
    )
    return json.loads(result.stdout) | {"stderr": result.stderr}


class TestCase(support.TestCase):
    def rules(self, *rules, name="rules.json"):
        return self.write(name, json.dumps({"format": 1, "rules": rules}, indent=2))
