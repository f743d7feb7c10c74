import { installPage } from './bridge.js';
import * as functions from './index.js';

installPage(functions);
