import { webhook } from '../../support/helpdesks/webhook.js';
import { useConnectedBaton } from '../../support/helpdesks/connected.js';
import { testConnectorContract } from '../../support/helpdesks/contract.js';

const rig = useConnectedBaton(webhook);

testConnectorContract(rig, webhook);
