"""The cdk8s app: every stack in stacks/ becomes a folder of plain YAML."""

import os
import sys

from awx_gitops import SpecError, synthesize

try:
    synthesize("stacks", out=os.environ.get("CDK8S_OUTDIR", "dist"))
except SpecError as error:
    sys.exit(str(error))
