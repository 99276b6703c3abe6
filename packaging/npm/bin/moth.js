#!/usr/bin/env node
import { launch } from "../native.js";

launch("moth");
