"""Each known fault of the driver in use shows without the layer, and is gone with it."""

import unittest

import support
from reproducers import ALL, driver, output_of


class Cures(support.TestCase):
    def each(self, by_default):
        for reproducer in ALL.values():
            is_cured_here = reproducer.header["Cure"] and reproducer.is_seen_here()
            if is_cured_here and reproducer.is_cured_by_default() == by_default:
                yield reproducer

    def build_and_see_the_fault(self, reproducer):
        command = reproducer.build(self.folder)
        if not reproducer.may_hide():
            self.assertNotEqual(output_of(command), reproducer.expected)
        return command

    def test_the_shipped_database_cures_each_violation(self):
        for reproducer in self.each(by_default=True):
            with self.subTest(reproducer.name):
                command = self.build_and_see_the_fault(reproducer)
                self.assertEqual(output_of(command, SHADERMEND="1"), reproducer.expected)

    def test_the_named_pass_cures_each_other_fault(self):
        for reproducer in self.each(by_default=False):
            with self.subTest(reproducer.name):
                command = self.build_and_see_the_fault(reproducer)
                cure = reproducer.header["Cure"]
                output = output_of(command, SHADERMEND="1", SHADERMEND_PASSES=cure)
                self.assertEqual(output, reproducer.expected)

    def test_two_permitted_differences_need_no_setting(self):
        for reproducer in ALL["f16-stage-io"], ALL["smod-negative"]:
            if not reproducer.is_seen_here():
                continue
            with self.subTest(reproducer.name):
                output = output_of(reproducer.build(self.folder), SHADERMEND="1")
                self.assertEqual(output, reproducer.expected)


if __name__ == "__main__":
    print(f"driver: {driver()}")
    unittest.main()
