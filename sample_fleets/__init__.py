"""The sample workbooks, shipped as `tcs.samples`."""
