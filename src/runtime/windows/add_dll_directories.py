"""Written by cudapick, as sitecustomize.py. Python does not search PATH for an extension's DLLs."""

import importlib.machinery
import importlib.util
import os
import sys

for folder in os.environ.get("CUDAPICK_DLL_FOLDERS", "").split(";"):
    if os.path.isdir(folder) and hasattr(os, "add_dll_directory"):
        os.add_dll_directory(folder)

# This file hides the environment's own, if it has one.
own_folder = os.path.normcase(os.path.dirname(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.normcase(entry) != own_folder]
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden is not None and hidden.loader is not None:
    sys.modules["sitecustomize"] = importlib.util.module_from_spec(hidden)
    hidden.loader.exec_module(sys.modules["sitecustomize"])
